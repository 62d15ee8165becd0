"""From a file to a table of text cells, and from a cell to a number or a date."""
