"""Run category-learning experiments in PsychoPy and fit models to them."""
