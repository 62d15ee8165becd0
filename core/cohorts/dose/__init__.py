"""A cohort's dose variables, from its curves or its V-columns."""
