"""Pure functions from audio or transcript to numbers, and their catalogue."""
