"""Parts of the Dose page."""
