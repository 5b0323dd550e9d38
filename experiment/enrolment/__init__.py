"""From a study folder and an ID to the sessions to run."""
