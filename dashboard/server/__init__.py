"""The web server round the pages: where it listens, and who gets in."""
