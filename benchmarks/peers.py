"""The pipelines that kotok is timed against, each built as its users would build it."""

import functools
import importlib
import importlib.util
import io
import os
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import sentencepiece

from kotok import KotokError
from kotok.analyzers.mecab_dictionary import open_dictionary
from kotok.cli.console import note

# GPT-2's pattern, which the ByteLevel stage of tokenizers uses. This is tiktoken's faster form.
_PATTERN = r"'(?:[sdmt]|ll|ve|re)| ?\p{L}++| ?\p{N}++| ?[^\s\p{L}\p{N}]++|\s++$|\s+(?!\S)|\s"


@dataclass(frozen=True)
class Contestant:
    """A tokenizer to time: one of kotok's, or a peer."""

    name: str
    vocab_size: int
    encode_batch: Callable[[list[str]], Any]
    """The fastest call for a list of texts on one thread. It may return any type."""
    decode: Callable[[list[int]], str]
    as_lists: Callable[[Any], list[list[int]]] = list
    """Turns the result of `encode_batch` into lists of ids. It is not timed."""


def morpheme_peers(train_lines: list[str], vocab_size: int) -> Iterator[Contestant]:
    """Yield each analyzer followed by sentencepiece. All use one vocabulary of MeCab morphemes."""
    if importlib.util.find_spec("MeCab") is None:
        raise KotokError("the peers need mecab-python3; run: pip install mecab-python3")
    import MeCab

    folder = shlex.quote(str(open_dictionary().folder))
    wakati = MeCab.Tagger(f"-r {os.devnull} -d {folder} -Owakati").parse
    model = train_sentencepiece([wakati(line).strip() for line in train_lines], vocab_size)
    yield with_sentencepiece("by hand", lambda line: wakati(line).rstrip(), model)

    if mecab := _import_if_installed("mecab", "python-mecab-ko"):
        morphs = mecab.MeCab().morphs
        yield with_sentencepiece("python-mecab-ko", lambda line: " ".join(morphs(line)), model)

    if kiwipiepy := _import_if_installed("kiwipiepy"):
        tokenize = kiwipiepy.Kiwi(num_workers=0).tokenize
        tokenize("가")  # loads its model

        def surfaces(line: str) -> str:
            cuts = sorted({0, len(line), *(token.start for token in tokenize(line))})
            return " ".join([line[start:end].strip() for start, end in pairwise(cuts)])

        yield with_sentencepiece("Kiwi", surfaces, model)


def with_sentencepiece(
    name: str, analyze: Callable[[str], str] | None, model: sentencepiece.SentencePieceProcessor
) -> Contestant:
    def encode_batch(texts: list[str]) -> Any:
        if analyze:  # analyzers are made for a line at a time
            texts = [" ".join(map(analyze, text.split("\n"))) for text in texts]
        return model.encode(texts, num_threads=1)

    return Contestant(name, model.get_piece_size(), encode_batch, model.decode)


def byte_level_peers(train_lines: list[str], vocab_size: int, folder: Path) -> Iterator[Contestant]:
    """Yield the peers that are fastest with byte-level BPE. All use one that tokenizers trains."""
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    if not (tokenizers := _import_if_installed("tokenizers")):
        note(
            "tiktoken, tokie and gigatoken are left out too, as tokenizers trains their vocabulary."
        )
        return
    byte_level = tokenizers.pre_tokenizers.ByteLevel
    trained = tokenizers.Tokenizer(tokenizers.models.BPE())
    trained.pre_tokenizer = byte_level(add_prefix_space=False)
    trained.decoder = tokenizers.decoders.ByteLevel()
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=vocab_size, initial_alphabet=byte_level.alphabet(), show_progress=False
    )
    trained.train_from_iterator(train_lines, trainer)
    path = str(folder / "tokenizer.json")
    trained.save(path)

    def peer(name: str, encode: Callable[[list[str]], Any], as_lists: Any = list) -> Contestant:
        return Contestant(name, trained.get_vocab_size(), encode, trained.decode, as_lists)

    def ids_of(encodings: Any) -> list[list[int]]:
        return [encoding.ids for encoding in encodings]

    yield peer("tokenizers", trained.encode_batch_fast, ids_of)
    if tiktoken := _import_if_installed("tiktoken"):
        ranks = _ranks(trained.get_vocab())
        ranked = tiktoken.Encoding("", pat_str=_PATTERN, mergeable_ranks=ranks, special_tokens={})
        yield peer("tiktoken", lambda texts: list(map(ranked.encode_ordinary, texts)))
    if tokie := _import_if_installed("tokie"):
        yield peer("tokie", tokie.Tokenizer.from_json(path).encode_batch, ids_of)
    if gigatoken := _import_if_installed("gigatoken"):
        encode = functools.partial(gigatoken.Tokenizer(path).encode_batch, parallel=False)
        yield peer("gigatoken", encode, lambda array: array.to_list())


def _ranks(vocabulary: dict[str, int]) -> dict[bytes, int]:
    """Undo GPT-2's letters for bytes: a printable byte is itself, and the others follow U+00FF."""
    printable = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
    others = dict(enumerate(sorted(set(range(256)) - set(printable)), 256))
    return {piece.translate(others).encode("latin-1"): rank for piece, rank in vocabulary.items()}


def _import_if_installed(module: str, package: str | None = None) -> Any:
    if importlib.util.find_spec(module):
        return importlib.import_module(module)
    note(f"{package or module} is not installed, so it is left out.")
    return None


def train_sentencepiece(
    lines: list[str], vocab_size: int, model_type: str = "bpe"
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
        minloglevel=2,
    )
    return sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
