"""Every speed target, each as a ratio or a time from one run: `python -m benchmarks.speed`."""
