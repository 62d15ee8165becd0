"""All that a person touches: the server, the pages and the command line."""
