"""Ties the embeddings of tokens that share morphemes."""
