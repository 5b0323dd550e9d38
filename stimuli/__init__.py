"""What is shown: couplets, item structures, drawings and the trial record."""
