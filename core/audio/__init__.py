"""Decoding, quality, speech detection and the local microphone."""
