"""An evaluation as tables for a person, and as one HTML file."""
