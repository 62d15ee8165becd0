"""The parts of the larger pages, a package for each page."""
