"""Models: training, evaluation, explanation and bundles."""
