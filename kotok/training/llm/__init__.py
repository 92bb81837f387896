"""Teaches Korean to the Hugging Face tokenizer of a model that exists, and resizes that model."""
