"""City W."""
