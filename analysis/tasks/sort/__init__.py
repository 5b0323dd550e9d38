"""The sort."""
