"""Finding parameters: for each person, for the group, and for the population."""
