"""Adds Korean tokens to the Hugging Face tokenizer of an existing model, and resizes the model."""
