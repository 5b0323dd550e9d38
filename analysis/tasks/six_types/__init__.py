"""The six types."""
