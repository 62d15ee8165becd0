"""Dose-volume histograms: their readers, their metrics and the published formulae."""
