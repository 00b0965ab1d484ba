"""The pictures to describe, and how much of one a description covers."""
