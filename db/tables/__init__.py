"""The registry's tables, one module for each subject."""
