"""Reads users' text. `reader` runs these steps, and `formats` chooses among the last three.

paths -> documents -> lines (encodings)
                      tables (shapes, delimited, binary_tables, headings) -> text_column
                      leaves (json_text, objects) -> fields (chat)
"""

from kotok.corpus.reader import Corpus, Reader, Source, read_corpus

__all__ = ["Corpus", "Reader", "Source", "read_corpus"]
