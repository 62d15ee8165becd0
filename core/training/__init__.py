"""Preparation, feature reduction, learners, tuning and the protocols that join them."""
