"""Learners by feature reductions: the heatmap that two protocols draw."""
