"""Each task's own summaries and tests."""
