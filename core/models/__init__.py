"""A fitted model as plain arrays: predict, explain, save and load, with no learning library."""
