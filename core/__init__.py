"""Everything Cogvox does, usable without the dashboard."""
