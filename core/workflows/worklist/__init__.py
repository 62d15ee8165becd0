"""Keeping a follow-up list: reviewing, updating, editing and exporting it."""
