"""Results as people read them: the terminal, the HTML report, Word and LaTeX."""
