"""`kotok explain`: the stages that a text goes through, side by side for several tokenizers."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from kotok.analyzers import Analyzer
from kotok.analyzers.mecab import MecabAnalyzer
from kotok.analyzers.morpheme import slices
from kotok.core.alignment import Encoding
from kotok.core.own_codec import OwnCodec
from kotok.models import Bpe, ByteBpe, Model, Unigram
from kotok.models.bpe import merge_steps
from kotok.models.byte_bpe import as_characters, spell
from kotok.own_tokenizer import OwnTokenizer, parts_of
from kotok.pre_tokenizers.morphemes import MorphemePreTokenizer
from kotok.text.display import aligned, visible
from kotok.tokenizer import Tokenizer, codec_of

_CONTINUES = "│"
# Each merge shows its whole unit again, so without limits 2,000 ㅋ would fill 23 MB.
_MAX_CHARS, _MAX_STEP_ROWS, _MAX_UNIT_STEPS, _MAX_CELL_CHARS = 300, 500, 50, 100
_STEP_BY_MODEL = {"wordpiece": "longest piece first", "whole": "by characters"}

_LabelledSpan = tuple[tuple[int, int], str]
"""A span of the text, and what to show beside it."""


def explain(text: str, tokenizers: Mapping[str, Tokenizer]) -> Iterator[str]:
    """Yield the lines of a table with a row for each character, and then each model's steps."""
    columns = [
        ["Character", *(visible(char) if char != " " else "␣" for char in text)],
        ["Bytes", *(char.encode().hex(" ").upper() for char in text)],
    ]
    for analyzer in _analyzers_of(tokenizers.values()):
        morphemes = [
            ((start, end), "+".join(f"{visible(part.form)}/{part.tag}" for part in group))
            for start, end, group in slices(analyzer.morphemes(text))
        ]
        columns.append([f"Morphemes ({analyzer.name})", *_column_cells(text, morphemes)])
    encodings = {name: readable_encoding(tokenizer, text) for name, tokenizer in tokenizers.items()}
    for name, encoding in encodings.items():
        pieces = list(zip(encoding.offsets, map(visible, encoding.pieces), strict=True))
        ids = list(zip(encoding.offsets, map(str, encoding.ids), strict=True))
        columns.append([visible(name), *_column_cells(text, pieces)])
        columns.append(["Ids", *_column_cells(text, ids, draws_bars=False)])
    rows = islice(zip(*columns, strict=True), 1 + _MAX_CHARS)
    yield from aligned([list(map(_shortened, row)) for row in rows], len(columns))
    if len(text) > _MAX_CHARS:
        yield f"… only the first {_MAX_CHARS} of {len(text):,} characters are shown"

    for name, tokenizer in tokenizers.items():
        count = len(encodings[name])
        yield ""
        yield f"{visible(name)}: {count:,} {'token' if count == 1 else 'tokens'}"
        if (normalized := tokenizer.normalize(text)) != text:
            yield f"  Decodes as: {visible(_shortened(normalized, _MAX_CHARS))}"
        codec = codec_of(tokenizer)
        if isinstance(codec, OwnCodec):
            yield from (f"  {line}" for line in _step_lines(codec, normalized))


def readable_encoding(tokenizer: Tokenizer, text: str) -> Encoding:
    """Return the result of `align`, with byte-level pieces shown as the text that they hold."""
    encoding = tokenizer.align(text)
    pieces = codec_of(tokenizer).readable_pieces_of(encoding.ids)
    return dataclasses.replace(encoding, pieces=pieces)


def _analyzers_of(tokenizers: Iterable[Tokenizer]) -> list[Analyzer]:
    """Return each analyzer that the tokenizers use, or MeCab-ko if they use none."""
    analyzers = {}
    for tokenizer in tokenizers:
        stage = parts_of(tokenizer).pre_tokenizer if isinstance(tokenizer, OwnTokenizer) else None
        if isinstance(stage, MorphemePreTokenizer):
            analyzers[stage.name] = stage.analyzer
    return list(analyzers.values()) or [MecabAnalyzer()]


def _column_cells(text: str, spans: list[_LabelledSpan], draws_bars: bool = True) -> list[str]:
    """Put each label in the row of its span's first character, and a bar in the other rows."""
    cells = [""] * len(text)
    if draws_bars:
        for (start, end), _ in spans:
            cells[start + 1 : end] = [_CONTINUES] * len(cells[start + 1 : end])
    for (start, _), label in spans:
        row = min(start, len(text) - 1)
        cells[row] = f"{cells[row]} {label}".lstrip()
    return cells


def _shortened(cell: str, limit: int = _MAX_CELL_CHARS) -> str:
    return cell if len(cell) <= limit else f"{cell[:limit]}…"


def _step_lines(codec: OwnCodec, normalized: str) -> Iterator[str]:
    rows = _step_rows(codec, normalized)
    shown = [list(map(_shortened, row)) for row in islice(rows, _MAX_STEP_ROWS)]
    yield from aligned([["Unit", "Pieces", "Step"], *shown], 3)
    if next(rows, None):
        yield f"… only the first {_MAX_STEP_ROWS} steps are shown"


def _step_rows(codec: OwnCodec, normalized: str) -> Iterator[list[str]]:
    """Yield a row for each step: the unit, its parts after the step, and what the step did."""
    mark = codec.parts.layout.space_mark
    for unit in dict.fromkeys(codec.units(normalized)):
        steps = []
        merges = _merges(codec.parts.model, unit)
        for parts, merged in islice(merges, _MAX_UNIT_STEPS):
            piece = merged.replace(" ", mark)
            step = "start"
            if piece:
                step = f"merge into {visible(piece)}, id {codec.vocabulary.ids[piece]}"
            steps.append(([part.replace(" ", mark) for part in parts], step))
        pieces = codec.pieces_of(codec.model_engine.encode((unit,)))
        if next(merges, None):
            steps.append((pieces, "after more merges, which are not shown"))
        elif not steps or steps[-1][0] != pieces:
            steps.append((pieces, _describe_last_step(codec, unit, pieces)))
        label = visible(unit.replace(" ", mark))
        for parts, step in steps:
            yield [label, " ".join(map(visible, parts[:_MAX_CELL_CHARS])), step]
            label = ""  # only the first row names the unit


def _merges(model: Model, unit: str) -> Iterator[tuple[list[str], str]]:
    """Yield the parts at the start and after each merge, each with the piece that was made."""
    if isinstance(model, ByteBpe):
        for parts, piece in _merges(model.over_bytes, as_characters(unit)):
            yield [spell(part.encode("latin-1")) for part in parts], spell(piece.encode("latin-1"))
    elif isinstance(model, Bpe):
        yield list(unit), ""
        for parts, index in merge_steps(model, unit):
            yield list(parts), parts[index]


def _describe_last_step(codec: OwnCodec, unit: str, pieces: list[str]) -> str:
    model, layout = codec.parts.model, codec.parts.layout
    parts = model.segment(unit)
    if not isinstance(model, ByteBpe) and any(part not in model.index for part in parts):
        return f"text that has no piece becomes {layout.unknown_token or 'bytes'}"
    if isinstance(model, Unigram):
        return "best score: " + " ".join(f"{model.scores[model.index[part]]:.2f}" for part in parts)
    if len(pieces) == 1:
        return "the unit is a piece"
    return _STEP_BY_MODEL.get(model.name, model.name)
