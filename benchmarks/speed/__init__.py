"""The product beside its baselines and its targets: `make bench`."""
