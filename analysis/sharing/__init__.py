"""A study's data as a whole: how far it has come, and a folder to share."""
