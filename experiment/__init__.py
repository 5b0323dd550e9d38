"""Designs, the session loop, the screen, simulated participants and the log."""
