"""Thresholds, scan schedules and the worklist."""
