"""Pure functions that say how good a set of risks is."""
