"""The one path from a recording to its measures."""
