"""`kotok vocab`: lists the pieces of a tokenizer, for a person to review."""
