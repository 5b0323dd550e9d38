"""What tasks and reports both draw with: text, tables, and the style of figures."""
