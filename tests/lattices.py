"""Native dictionaries that no text has used yet, on either code path."""

from kotok import _native
from kotok.analyzers.mecab import native_dictionary
from kotok.chunks import CHUNK_CHARS

# The same where the processor has no AVX2.
CODE_PATHS = ("fastest", "portable")


def new_dictionary(code_path="fastest"):
    dictionary = native_dictionary.__wrapped__()
    if code_path == "portable":
        dictionary.avoid_avx2()
        assert not dictionary.uses_avx2()
    return dictionary


def morpheme_splitter(dictionary):
    return _native.Splitter(_native.Units.MORPHEMES, dictionary, {}, CHUNK_CHARS, True, False)
