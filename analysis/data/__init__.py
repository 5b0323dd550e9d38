"""From data files to one checked table of trials, and back out to a folder to share."""
