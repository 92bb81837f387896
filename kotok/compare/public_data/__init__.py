"""The public files that the benchmarks can use. Not part of the public API."""
