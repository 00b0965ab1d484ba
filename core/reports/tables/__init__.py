"""Visits as rows of a CSV or xlsx table."""
