"""Chen's growing and pruning network."""
