"""One reader for each way that a planning system exports dose."""
