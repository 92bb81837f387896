"""The language models that score a tokenizer. docs/language-models.md describes them."""
