"""Figures, tables and the HTML report, drawn from results. Nothing is computed here."""
