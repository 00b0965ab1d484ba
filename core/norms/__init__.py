"""Reference values and reliable change."""
