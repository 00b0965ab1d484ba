"""Transcripts: recognition, speakers, CHAT and TextGrid."""
