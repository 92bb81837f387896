"""Checks `min_count`, `forbid` and `digits`, makes rules of them, and records those in the file."""

import os
import re
import reprlib
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kotok._util.arguments import check_whole_number, list_or_path
from kotok._util.overwriting import Input, file_behind
from kotok._util.texts import check_text
from kotok.corpus import Reader
from kotok.errors import KotokError, warn
from kotok.learners.base import MAX_MIN_COUNT
from kotok.learners.forbidden import ForbiddenStrings, HashedStrings
from kotok.learners.piece_rules import PieceRules, text_of
from kotok.models import ByteBpe, Model
from kotok.models.base import MAX_PIECE_CHARS
from kotok.normalizers import Identity
from kotok.normalizers.chain import Chain
from kotok.stages.layout import SPACE_MARKS
from kotok.training.piece_lists import read_pieces

GivenStrings = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

_MARKS_TO_SPACES = dict.fromkeys(map(ord, SPACE_MARKS.values()), " ")
_STRAY_BYTE = re.compile("<0x[89A-F][0-9A-F]>")


@dataclass(frozen=True)
class Steering:
    """The checked arguments of `train` and `extend` that say which pieces may be learned."""

    min_count: int = 1
    forbid: tuple[str, ...] = ()
    digits: int | None = None
    files: tuple[Path, ...] = ()
    """The files that `forbid` was read from."""

    @property
    def input(self) -> Input:
        return forbid_input(self.files)

    def rules(
        self, normalizer: Chain, reader: Reader, base_record: Mapping[str, Any] | None = None
    ) -> PieceRules:
        """Return the rules for learning from `reader`.

        `base_record` is the `training` record of a base. Its forbidden strings stay forbidden, and
        its `digits` holds unless this run gives another.
        """
        earlier_digits, forbidden_earlier = _saved_rules(base_record or {})
        forms = (form for string in self.forbid for form in _forms(string, normalizer))
        return PieceRules(
            min_count=self.min_count,
            weights=frozenset(part.corpus.weight for part in reader.parts),
            digits=self.digits or earlier_digits,
            forbidden=ForbiddenStrings(filter(None, forms)),
            forbidden_earlier=forbidden_earlier,
        )


NO_STEERING = Steering()


def checked_steering(
    min_count: int | None = None, forbid: GivenStrings | None = None, digits: int | None = None
) -> Steering:
    if min_count is not None:
        min_count = check_whole_number("min_count", min_count, 1, MAX_MIN_COUNT)
    if digits is not None:
        digits = check_whole_number("digits", digits, 1, MAX_PIECE_CHARS)
    strings, files = _read_forbid(() if forbid is None else forbid)
    return Steering(min_count or 1, tuple(strings), digits, tuple(files))


def forbid_input(files: Iterable[Path]) -> Input:
    return Input("a list of forbidden strings", list(files))


def rules_record(rules: PieceRules) -> dict[str, Any]:
    """Return what to add to the `training` record, or to a step of its list `extended`."""
    record: dict[str, Any] = {}
    if rules.min_count > 1:
        record["min_count"] = rules.min_count
    if rules.digits:
        record["digits"] = rules.digits
    if rules.forbidden:
        record["forbid"] = rules.forbidden.hashed().as_saved()
    return record


def check_user_words(rules: PieceRules, words: Iterable[str], normalizer: Chain) -> None:
    """Raise if a user word holds a forbidden string. The file would show that word."""
    spellings = normalizer.decomposer.spellings() if normalizer.decomposer else {}
    for word in words:
        if rules.forbids(word) or rules.forbids(word.translate(spellings)):
            raise KotokError(
                f"the user word {word!r} holds a forbidden string; remove it from the user words, "
                "or train without forbidding that string"
            )


def warn_of_kept_pieces(rules: PieceRules, pieces: Iterable[str], kind: str) -> None:
    """Warn if a piece that this run does not learn holds a string that this run forbids.

    `kind` names the pieces, such as "old pieces" or "special tokens".
    """
    if kept := list(filter(rules.forbidden.occur_in, pieces)):
        warn(
            f"a forbidden string is in {len(kept):,} of the {kind}, which stay as they are: "
            f"{reprlib.repr(kept)}; forbid applies only to the pieces that are learned now"
        )


def piece_texts(model: Model) -> Sequence[str]:
    """Return the pieces of a model in the form that the rules check."""
    if isinstance(model, ByteBpe):
        return list(map(text_of, model.piece_bytes()))
    return model.pieces


def _read_forbid(source: object) -> tuple[list[str], list[Path]]:
    """Return the strings, and the files that they came from."""
    source = list_or_path("forbid", source, "strings", "forbidden strings")
    strings: list[str] = []
    files = file_behind(source)
    for index, item in enumerate(source):
        if isinstance(item, os.PathLike):
            files.append(Path(item))
            strings += read_pieces(Path(item))
        else:
            strings.append(_checked_string(item, f"the forbidden string at index {index}"))
    return strings, files


def _checked_string(item: Any, where: str) -> str:
    """Return the text of a string that may be written as a piece is shown, such as `▁학교`."""
    string = item.translate(_MARKS_TO_SPACES).strip() if isinstance(item, str) else ""
    if not string:
        raise KotokError(f"{where} is {reprlib.repr(item)}; give a string that is not blank")
    check_text(string, where)
    if Path(string).suffix and os.path.isfile(string):
        raise KotokError(f"{where} is the file {item!r}; wrap it in pathlib.Path")
    if _STRAY_BYTE.search(string):
        raise KotokError(f"{where}, {item!r}, has a part of a character; write whole characters")
    return string


def _forms(string: str, normalizer: Chain) -> set[str]:
    """Return each way in which a model may see a string."""
    normalized = normalizer.normalize(string)
    forms = {normalized}
    if normalizer.decomposer:
        forms.add(normalized.translate(normalizer.decomposer.spellings()))
    if normalizer.decomposer or Identity in map(type, normalizer.stages):
        forms |= {
            unicodedata.normalize("NFC", normalized),
            unicodedata.normalize("NFD", normalized),
        }
    return forms


def _saved_rules(record: Mapping[str, Any]) -> tuple[int | None, tuple[HashedStrings, ...]]:
    """Return the latest `digits` and all the forbidden strings of a `training` record."""
    steps = record.get("extended")
    steps = [record, *steps] if isinstance(steps, list) else [record]
    digits, forbidden = None, []
    try:
        for step in steps:
            if isinstance(step, Mapping) and "digits" in step:
                digits = check_whole_number("digits", step["digits"], 1, MAX_PIECE_CHARS)
            if isinstance(step, Mapping) and "forbid" in step:
                forbidden.append(HashedStrings.from_saved(step["forbid"]))
    except (ValueError, KotokError):
        raise KotokError(
            "the base's record of forbid or digits was edited; copy the base's file again"
        ) from None
    return digits, tuple(forbidden)
