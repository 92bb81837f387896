"""`kotok terms`: proposes user words. Not part of the public API."""
