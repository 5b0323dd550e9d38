"""Intervals, tests and model selection, on plain arrays."""
