"""The pipelines that kotok is timed against, each built as its users would build it."""

import functools
import importlib
import importlib.util
import io
import json
import os
import shlex
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import sentencepiece
from timing.race import Contestant, each

import kotok
from kotok.analyzers.mecab_dictionary import open_dictionary
from kotok.cli.console import note
from kotok.export.folder_options import FolderOptions
from kotok.export.tokenizer_json import describe_tokenizer
from kotok.foreign.tiktoken_ranks import TiktokenCodec
from kotok.own_tokenizer import OwnTokenizer, parts_of
from kotok.tokenizer import codec_of

os.environ["TOKENIZERS_PARALLELISM"] = "false"


class MorphemePeers:
    """The other analyzers, and a sentencepiece model of MeCab's morphemes to run after them."""

    def __init__(self, train_lines: list[str], vocab_size: int) -> None:
        if importlib.util.find_spec("MeCab") is None:
            raise kotok.KotokError("the peers need mecab-python3; run: pip install mecab-python3")
        import MeCab

        options = f"-r {os.devnull} -d {shlex.quote(str(open_dictionary().folder))}"
        self.parse: Callable[[str], str] = MeCab.Tagger(options).parse
        self.wakati: Callable[[str], str] = MeCab.Tagger(f"{options} -Owakati").parse
        self._train_lines, self._vocab_size = train_lines, vocab_size

    @functools.cached_property
    def kiwi(self) -> Any:
        kiwipiepy = import_if_installed("kiwipiepy")
        return kiwipiepy.Kiwi(num_workers=0) if kiwipiepy else None

    def pipelines(self) -> Iterator[Contestant]:
        """Yield each analyzer followed by sentencepiece."""
        # kotok's analyzer finds the same morphemes for training, in a fraction of the time.
        morphs = kotok.analyzer().morphs
        spaced = [" ".join(morphs(line)) for line in self._train_lines]
        model = train_sentencepiece(spaced, self._vocab_size)
        yield with_sentencepiece("By hand", lambda line: self.wakati(line).rstrip(), model)

        if mecab := import_if_installed("mecab", "python-mecab-ko"):
            its_morphs = mecab.MeCab().morphs
            name = "python-mecab-ko, then sentencepiece"
            yield with_sentencepiece(name, lambda line: " ".join(its_morphs(line)), model)

        if self.kiwi:
            yield with_sentencepiece("Kiwi, then sentencepiece", self._kiwi_surfaces, model)

    def _kiwi_surfaces(self, line: str) -> str:
        cuts = sorted({0, len(line), *(token.start for token in self.kiwi.tokenize(line))})
        return " ".join([line[start:end].strip() for start, end in pairwise(cuts)])


def with_sentencepiece(
    name: str, analyze: Callable[[str], str] | None, model: sentencepiece.SentencePieceProcessor
) -> Contestant:
    def encode_batch(texts: list[str]) -> Any:
        if analyze:  # analyzers are made for a line at a time
            texts = [" ".join(map(analyze, text.split("\n"))) for text in texts]
        return model.encode(texts, num_threads=1)

    return Contestant(name, encode_batch, model.decode)


def o200k_in_tiktoken(name: str, path: Path) -> Contestant:
    """kotok only reads the file. The timed call is tiktoken's fastest on one thread."""
    codec = codec_of(kotok.load(path))
    if not isinstance(codec, TiktokenCodec):
        raise kotok.KotokError(f"{path} is not a file of tiktoken; give o200k_base.tiktoken")
    encoding = importlib.import_module("tiktoken").Encoding(
        name, pat_str=codec.pattern, mergeable_ranks=codec.ranks, special_tokens={}
    )
    return Contestant(name, each(encoding.encode_ordinary), encoding.decode)


def byte_level_peers(name: str, folder: Path) -> Iterator[Contestant]:
    """Yield the fastest byte-level BPEs with a shipped vocabulary, each for lists and for arrays.

    Each has a tokenizer of its own, and so a cache of its own.
    """
    path, decode = tokenizer_json(name, folder), kotok.load(name).decode
    if gigatoken := import_if_installed("gigatoken"):
        try:
            for_lists, for_arrays = gigatoken.Tokenizer(path), gigatoken.Tokenizer(path)
        except RuntimeError as error:
            note(f"gigatoken cannot run {name}, so it is left out there: {str(error)[:60]}")
        else:
            encode = functools.partial(for_lists.encode_batch_list, parallel=False)
            yield Contestant("gigatoken", encode, decode)
            encode = functools.partial(for_arrays.encode_batch, parallel=False)
            yield Contestant("gigatoken, arrays", encode, decode, lambda array: array.to_list())
    if tokie := import_if_installed("tokie"):
        encode_batch = tokie.Tokenizer.from_json(path).encode_batch
        encode_flat = tokie.Tokenizer.from_json(path).encode_batch_flat

        def lists(texts: list[str]) -> list[list[int]]:
            return [encoding.ids for encoding in encode_batch(texts, add_special_tokens=False)]

        yield Contestant("tokie", lists, decode)
        encode = functools.partial(encode_flat, add_special_tokens=False)
        yield Contestant("tokie, arrays", encode, decode, flat_as_lists)


def flat_as_lists(flat: Any) -> list[list[int]]:
    """`flat` is the ids of all texts end to end, and the number of ids of each text."""
    ends = np.cumsum(flat[1], dtype=np.int64)
    return [ids.tolist() for ids in np.split(flat[0], ends[:-1])]


@functools.cache
def tokenizer_json(name: str, folder: Path) -> str:
    """Write a shipped tokenizer as `export` does, but without its slow check. Return the path."""
    tokenizer, path = kotok.load(name), folder / f"{name}.json"
    assert isinstance(tokenizer, OwnTokenizer)
    description = describe_tokenizer(parts_of(tokenizer), FolderOptions())
    path.write_bytes(json.dumps(description, ensure_ascii=False).encode())
    return str(path)


@functools.cache
def import_if_installed(module: str, package: str | None = None) -> Any:
    if importlib.util.find_spec(module):
        return importlib.import_module(module)
    note(f"{package or module} is not installed, so it is left out.")
    return None


def train_sentencepiece(
    lines: list[str], vocab_size: int, model_type: str = "bpe", user_words: Sequence[str] = ()
) -> sentencepiece.SentencePieceProcessor:
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        model_type=model_type,
        vocab_size=vocab_size,
        hard_vocab_limit=False,
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        byte_fallback=True,
        character_coverage=0.9999,
        user_defined_symbols=list(user_words),
        minloglevel=2,
    )
    return sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
