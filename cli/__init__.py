"""The `cogvox` command: read arguments, call down, print."""
