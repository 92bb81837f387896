"""The recipe for the shipped `morphbpe` tokenizers, which train_shipped.py runs.

It learns more pieces than it needs, and keeps those that several sources use. That leaves out the
names and the boilerplate of any one source, which `kotok.train` cannot tell from other text.
"""

import json
import lzma
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import kotok
from kotok.core.file_format import Parts
from kotok.corpus import Reader, read_corpus
from kotok.corpus.paths import corpus_files
from kotok.learners import Constraints
from kotok.learners.morph_bpe import SHARE_BEFORE_PHRASES, extend_morph_bpe, first_pieces
from kotok.models import MorphBpe
from kotok.models.morph_bpe import merges_of
from kotok.own_tokenizer import OwnTokenizer
from kotok.stages.chat import CHAT_TOKENS
from kotok.stages.layout import make_layout
from kotok.strategies.parsing import parse_strategy
from kotok.tokenizer import codec_of
from kotok.training.counting.learner_input import count_for_learner
from kotok.training.counting.resources import checked_resources
from kotok.training.trainer import Trainer

NAMES = ("gpt+morphbpe-64k", "gpt+morphbpe-128k", "gpt-phrases+morphbpe-128k")

# These settings were tuned on text that was held out of the training text.
PENALTY = 48
SPECIAL_IDS = 128
CANDIDATES_PER_PIECE = 1.5
# A piece's uses in its main source count up to this many times its uses in all other sources.
MAIN_SOURCE_LIMIT = 20
# A piece up to this wide is a word of a field rather than boilerplate. Half of its uses count.
SHORT_WIDTH = 12
MAX_WORDS = 4
# A line of prose that occurs more often than this, as in a licence, is left out from then on.
MAX_LINE_REPEATS = 2
_PROSE = re.compile(r"[^\W\d]+( [^\W\d]+){3}")
# Such lines of code name people.
_CREDIT = re.compile(r"(?i)@author|\bauthors?\"?\s*[:=]|copyright|\bTODO\(")
# The names of some projects, and stock phrases, that are frequent only in this corpus.
_REFUSED = re.compile("(?i)egov|xcalidr|qlflu|hmyz|winandroid|urntS|新聞によ|[ㆍ·]예규")

# How often a text counts. The weight of a repository's owner comes before that of its file.
LINE_WEIGHTS = {
    "wiki": 2,
    "reviews": 3,
    "court": 4,
    "regulations": 4,
    "speeches": 5,
    "tech": 6,
    "english": 10,
    "finance": 10,
    "medical": 10,
    "chat": 12,
    "comments": 12,
    "essays": 12,
    "literature": 12,
    "news": 16,
}
DOCUMENT_WEIGHTS = {
    "cjk": 3,
    "hanja": 3,
    "maths": 3,
    "markdown": 6,
    "instruct": 8,
    "shopping": 8,
    "english": 14,
    "code": 16,
}
OWNER_WEIGHTS = {
    "factbook": 4,
    "abachaa": 5,
    "philschatz": 6,
    "standardebooks": 8,
    "18F": 10,
    "google-research-datasets": 5,
    "RIstiaque": 18,
    "vanatteveldt": 28,
}
# These files and owners hold text of the same origin.
SAME_SOURCE = {
    "finance": "regulations",
    "medical": "regulations",
    "wellsa-ai": "court",
    "lm-sys": "arena-hard",
    "qwopqwop200": "arena-hard",
    "philschatz": "openstax",
}

# The corpus has hardly any emoji, little deep indentation, and few other alphabets.
_COMMON_EMOJI = (
    "😀😁😂😃😄😅😆😉😊😍😎😘😢😭😱😡🙂🤔🤣🥰🥲🥹🥺🙏👍👏👉👇👀💪🙌🔥🎉💕💖💯💡📌📢📝📊🚀🎯🔍🌟"
    "❤✨⭐✅❌⚠✔❗➡\ufe0f\u200d"
)
_MARKDOWN = ("```", "```\n", "**", " **", "##", "###", "####", "---", "---\n", " |", " |\n", "](")
_INDENTS = (" " * width for width in range(2, 33))
_GREEK_AND_CYRILLIC = map(chr, (*range(0x3B1, 0x3CA), *range(0x430, 0x450)))
_WANTED_PIECES = (*_COMMON_EMOJI, *_MARKDOWN, *_INDENTS, *_GREEK_AND_CYRILLIC)
_SYLLABLES = range(0xAC00, 0xD7A4)
# A syllable that the corpus has this often gets a piece, even if it always follows a space there.
_MIN_SYLLABLE_COUNT = 50
# With a piece for their first bytes, these characters take at most two tokens each.
_WANTED_BLOCKS = (_SYLLABLES, range(0x2600, 0x27C0), range(0x1F300, 0x1FB00))

Counts = NDArray[np.int64]


class Source(NamedTuple):
    """Texts of one origin: a file of lines, or the documents of one repository in one file."""

    name: str
    texts: list[str]
    weight: int
    is_code: bool = False


def read_sources(lines: Path, documents: Path) -> list[Source]:
    sources = []
    for file in corpus_files([lines]):
        name = file.name.partition(".")[0]
        weight = LINE_WEIGHTS.get(name, 1)
        sources.append(Source(name, list(read_corpus(kotok.Corpus(file, format="text"))), weight))
    line_counts: Counter[str] = Counter()
    for file in corpus_files([documents]):
        kind = file.name.partition(".")[0]
        is_code = kind == "code"
        texts = defaultdict(list)
        with lzma.open(file, "rt", encoding="utf-8") as rows:
            for row in map(json.loads, rows):
                texts[row["source"]].append(_clean(row["text"], is_code, line_counts))
        for name in texts:
            weight = OWNER_WEIGHTS.get(name.partition("/")[0], DOCUMENT_WEIGHTS.get(kind, 1))
            sources.append(Source(name, texts[name], weight, is_code))
    return [*sources, *wanted_sources(sources)]


def _clean(document: str, is_code: bool, line_counts: Counter[str]) -> str:
    kept = []
    for line in document.split("\n"):
        if _PROSE.search(line):
            line_counts[line.strip()] += 1
        if line_counts[line.strip()] <= MAX_LINE_REPEATS and not (is_code and _CREDIT.search(line)):
            kept.append(line)
    return "\n".join(kept)


def wanted_sources(sources: Sequence[Source]) -> Iterator[Source]:
    """Yield made-up text for pieces that the corpus lacks. It takes two sources to keep a piece."""
    counts = np.zeros(sys.maxunicode + 1, np.int64)
    for source in sources:
        codes = np.frombuffer("".join(source.texts).encode("utf-32-le"), "<u4")
        counts += np.bincount(codes, minlength=len(counts))
    syllables = [chr(code) for code in _SYLLABLES if counts[code] >= _MIN_SYLLABLE_COUNT]
    # The digits make each piece a unit of its own.
    pieces = [f"0{piece}0" for piece in (*_WANTED_PIECES, *syllables)]
    characters = [chr(code) for block in _WANTED_BLOCKS for code in block]
    for name in ("wanted", "wanted again"):
        yield Source(name, pieces, 1000)
        yield Source(name, characters, 8)


def train(name: str, sources: Sequence[Source]) -> kotok.Tokenizer:
    layout = make_layout(CHAT_TOKENS, SPECIAL_IDS - len(CHAT_TOKENS), "fold", byte_fallback=True)
    trainer = Trainer.for_stages(parse_strategy(name, None, {"penalty": PENALTY}), layout)
    reader = Reader([kotok.Corpus(source.texts, weight=source.weight) for source in sources])
    resources = checked_resources(None, None, None, None, progress=True)
    counts, record = count_for_learner(reader, trainer.unit_counter(), resources, trainer.layout, 1)
    model = learn(trainer, counts, sources)
    if len(merges_of(model)) < len(model.pieces):
        raise kotok.KotokError("a piece was kept without its parts; check the recipe's settings")
    training = {**trainer.learner.settings(), **record}
    return OwnTokenizer(_parts(trainer, model)._replace(training=training))


def learn(trainer: Trainer, counts: Mapping[str, int], sources: Sequence[Source]) -> MorphBpe:
    constraints = Constraints(trainer.layout, from_corpus=True)
    model = first_pieces(constraints)
    room = trainer.learner.vocab_size - constraints.fixed_ids - len(model.pieces)
    in_words = int(SHARE_BEFORE_PHRASES * room) if trainer.spans_spaces else room
    for wanted, spans_spaces in ((in_words, False), (room - in_words, True)):
        if wanted:
            candidates = int(CANDIDATES_PER_PIECE * wanted)
            phrases_after = 0 if spans_spaces else candidates
            larger = extend_morph_bpe(
                model, counts, candidates, constraints, PENALTY, phrases_after=phrases_after
            )
            worth = _worth(_parts(trainer, larger), sources)[len(model.pieces) :]
            # A piece is worth no more than its parts, which come before it. So they are kept too.
            best = np.sort(np.argsort(-worth, kind="stable")[:wanted]) + len(model.pieces)
            model = MorphBpe([*model.pieces, *(larger.pieces[index] for index in best)])
    return model


def _parts(trainer: Trainer, model: MorphBpe) -> Parts:
    return Parts(trainer.normalizer, trainer.pre_tokenizer, model, trainer.layout, {})


def _worth(parts: Parts, sources: Sequence[Source]) -> Counts:
    """Return how often each piece is made in encoding, with a limit on its main source."""
    origins = sorted({_origin(source.name) for source in sources})
    made = _times_made(parts, sources, origins)
    pieces = parts.model.piece_bytes()
    # The Korean of source code is full of its developers' names, so it does not count.
    prose = {_origin(source.name) for source in sources if not source.is_code}
    is_code = np.array([origin not in prose for origin in origins])
    made[np.outer([not piece.isascii() for piece in pieces], is_code)] = 0

    main = made.max(axis=1)
    others = made.sum(axis=1) - main
    limited = np.minimum(main, MAIN_SOURCE_LIMIT * others)
    is_short = np.array([_width(piece) <= SHORT_WIDTH for piece in pieces])
    worth: Counts = others + np.maximum(limited, is_short * main // 2)
    worth[list(map(_is_refused, pieces))] = 0
    return worth


def _times_made(parts: Parts, sources: Sequence[Source], origins: list[str]) -> Counts:
    """Count for each piece and origin its tokens, and those of the pieces that are made from it."""
    assert isinstance(parts.model, MorphBpe)
    tokenizer = OwnTokenizer(parts)
    made = np.zeros((len(parts.model.pieces), len(origins)), np.int64)
    for source in sources:
        ids, _ = codec_of(tokenizer).encode_flat(source.texts, 1, None, None)
        uses = np.bincount(np.frombuffer(ids, np.uint32), minlength=tokenizer.vocab_size)
        made[:, origins.index(_origin(source.name))] += (
            source.weight * uses[parts.layout.fixed_ids :]
        )
    index = {piece: number for number, piece in enumerate(parts.model.piece_bytes())}
    for left, right in reversed(merges_of(parts.model)):
        for part in (left, right):
            if len(part) > 1:
                made[index[part]] += made[index[left + right]]
    return made


def _is_refused(piece: bytes) -> bool:
    return len(piece.split()) > MAX_WORDS or bool(_REFUSED.search(piece.decode(errors="replace")))


def _origin(name: str) -> str:
    return SAME_SOURCE.get(name.partition("/")[0], name)


def _width(piece: bytes) -> int:
    """Count an ASCII character as 1, and any other as 2."""
    return sum(1 if byte < 0x80 else 2 for byte in piece.lstrip() if not 0x80 <= byte < 0xC0)
