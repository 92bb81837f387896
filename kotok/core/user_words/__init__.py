"""Words that users name: each is one unit with any pre-tokenizer."""
