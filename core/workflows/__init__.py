"""One module per use case. Pages and commands call these, and only these reach the registry."""
