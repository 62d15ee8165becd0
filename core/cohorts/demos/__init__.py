"""The cohorts that a new registry starts with."""
