"""The lists of user words that analyzers and tokenizers take: reading and checking them."""
