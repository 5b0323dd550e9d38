"""From files or a DataFrame to one checked DataFrame of trials. Each task's rules are passed in."""
