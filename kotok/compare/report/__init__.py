"""Shows the results of a comparison: as text, as data and as a page. Not part of the public API."""
