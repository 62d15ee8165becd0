"""One module for each format of the registry."""
