"""Testing a design by simulation: recovery and power."""
