"""New native dictionaries for either code path, and the files of a tiny dictionary."""

import struct

from kotok import _native
from kotok.analyzers.loose_jamo import PLAIN_RULES
from kotok.analyzers.mecab import native_dictionary, new_tagger
from kotok.analyzers.mecab_dictionary import open_dictionary
from kotok.text.chunks import CHUNK_CHARS

# The two paths are the same if the processor has no AVX2.
CODE_PATHS = ("fastest", "portable")


def new_dictionary(code_path="fastest"):
    dictionary = native_dictionary.__wrapped__()
    if code_path == "portable":
        dictionary.avoid_avx2()
        assert not dictionary.uses_avx2()
    return dictionary


def plain_tagger(dictionary):
    return new_tagger(PLAIN_RULES, dictionary=dictionary)


def morpheme_splitter(dictionary):
    return _native.PreTokenizerEngine(
        _native.Units.MORPHEMES, dictionary, {}, CHUNK_CHARS, True, False, None
    )


def tiny_dictionary_files():
    """Use unk.dic in place of sys.dic too, with the left and right ids of each entry set to 0."""
    files = open_dictionary()
    lexicon = bytearray(files.unk_dic)
    trie_bytes, entry_bytes = struct.unpack_from("<2I", lexicon, 24)
    for offset in range(72 + trie_bytes, 72 + trie_bytes + entry_bytes, 16):
        lexicon[offset : offset + 4] = bytes(4)
    return [bytes(lexicon), bytes(lexicon), struct.pack("<2Hh", 1, 1, 0), bytes(files.char_bin)]
