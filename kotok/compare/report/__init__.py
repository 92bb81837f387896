"""Shows the results of a comparison: in the terminal, as data files and as a web page."""
