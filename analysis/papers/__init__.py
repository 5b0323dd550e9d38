"""The two papers' studies, simulated: their results reproduced, and the demo."""
