"""Figures, each drawn from tidy tables."""
