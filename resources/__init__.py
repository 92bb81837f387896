"""The shipped tokenizers. README.md is their card."""
