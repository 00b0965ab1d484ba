"""One script for each page. A page gathers input and draws; `core` does the work."""
