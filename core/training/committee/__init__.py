"""The recommended final model: four strongly regularised learners, averaged."""
