"""Labelled corpora on disk, and their extraction."""
