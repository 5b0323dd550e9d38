"""Classification with feedback, of any structure of discrete attributes."""
