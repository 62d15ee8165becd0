"""Measurements of accuracy, honesty, speed and endurance. Not part of the installed product."""
