"""From a hospital's files to a typed cohort."""
