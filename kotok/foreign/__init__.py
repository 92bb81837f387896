"""Tokenizer files of other libraries. Each is run by its own library."""

# `kotok.load` asks these modules in this order. Each has `load_if_recognized`, which takes a
# `TokenizerFile` and returns a tokenizer, or None for a file of another format.
FILE_FORMATS = ("tiktoken_ranks", "kortok", "sentencepiece_model", "hugging_face")
