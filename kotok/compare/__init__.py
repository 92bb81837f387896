"""`kotok compare`, `explain` and `fetch`. Nothing here is part of the Python API."""
