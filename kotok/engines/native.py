"""Builds the native twin of each stage."""

import functools

import kotok._native as _native
from kotok.models import Model, Unigram
from kotok.pre_tokenizers import Mecab, PreTokenizer
from kotok.pre_tokenizers.mecab_dictionary import open_dictionary
from kotok.pre_tokenizers.units import CHUNK_CHARS


def splitter(pre_tokenizer: PreTokenizer, chunk_chars: int = CHUNK_CHARS) -> _native.Splitter:
    dictionary = _dictionary() if isinstance(pre_tokenizer, Mecab) else None
    return _native.Splitter(dictionary, chunk_chars)


def encoder(pre_tokenizer: PreTokenizer, model: Model, first_byte_id: int) -> _native.Encoder:
    if isinstance(model, Unigram):
        twin = _native.unigram(model.pieces, model.scores, model.unknown_score, first_byte_id)
    else:
        twin = _native.bpe(model.pieces, first_byte_id)
    return _native.Encoder(splitter(pre_tokenizer), twin)


@functools.cache
def _dictionary() -> _native.Dictionary:
    files = open_dictionary()
    return _native.Dictionary(
        files.sys_dic, files.unk_dic, files.matrix_bin, files.char_bin, files.space_penalties()
    )
