"""Scoring of animal naming and letter fluency."""
