"""User words: words from the user's list, each of which is one unit with any pre-tokenizer."""
