"""What a person sees and presses. Only `window` needs PsychoPy and a display."""
