"""The registry's tables, migrations and queries. Nothing here knows of core."""
