"""Alembic's migrations. Revisions are the format's numbers: 1, 2 and so on."""
