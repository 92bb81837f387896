"""One module for each format that `Tokenizer.export` writes."""
