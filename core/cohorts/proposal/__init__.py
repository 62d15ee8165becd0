"""Work out from a table's names and values whatever its spec leaves unsaid."""
