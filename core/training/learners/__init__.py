"""The ten learners of the comparison. Libraries fit them; each fit can be stored as a shape."""
