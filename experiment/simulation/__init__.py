"""Models as participants."""
