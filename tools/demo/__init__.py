"""Builds the demo model and the demo clinic from synthetic voices: `python -m tools.demo`."""
