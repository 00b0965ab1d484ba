"""Our own browser components. Each is a Python wrapper, a script and a stylesheet."""
