"""Synthetic patients for the demo and the benchmarks. They prove plumbing, never accuracy."""
