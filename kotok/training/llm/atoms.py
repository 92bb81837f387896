"""Cuts Hangul into atoms: the shortest runs of a base's tokens that spell whole characters.

Where an old merge glues the end of one syllable to the start of the next, an atom holds both.
"""

import functools
import json
import re
from collections.abc import Iterable
from typing import Any

from kotok._util.extras import require
from kotok.training.llm.merges import Merges, with_merges
from kotok.training.llm.spelling import HANGUL

Atoms = tuple[str, ...]

_ATOM = re.compile(f" ?[{HANGUL}]*")
# After a digit, a text gets no space from a base that puts one before the first word.
_ANCHOR = "0"


class AtomFinder:
    """Runs the base's own normalizer, added tokens and pre-tokenizer, which no merge can cross."""

    def __init__(self, document: dict[str, Any], merges: Merges) -> None:
        self._merges = merges
        vocab = dict(merges.vocab)
        if not merges.spelling.byte_level:  # a letter that falls back to bytes could be a token
            letters = re.findall(f"[{HANGUL}]", "".join(map(chr, range(0xD800))))
            lacking = [letter for letter in letters if letter not in vocab]
            first = max(vocab.values()) + 1
            vocab.update(zip(lacking, range(first, first + len(lacking)), strict=True))
        working = with_merges(document, vocab, merges.pairs)
        working["model"].update(ignore_merges=False, dropout=None)
        working.update(post_processor=None, truncation=None, padding=None)
        library = require("tokenizers", "extending a Hugging Face tokenizer")
        self._backend = library.Tokenizer.from_str(json.dumps(working))
        self._starts_mid_character = functools.cache(merges.spelling.starts_mid_character)
        self._needs_hangul = functools.cache(merges.spelling.needs_hangul)
        self._is_usable = functools.cache(self._can_be_one_token)

    def runs(self, text: str) -> list[Atoms]:
        """Return each run of Hangul atoms within which merges may join, with its space."""
        encoding = self._backend.encode(_ANCHOR + text, add_special_tokens=False)
        runs: list[list[str]] = []
        last_word = None
        for atom, word in self._atoms(zip(encoding.tokens, encoding.word_ids, strict=True)):
            if not self._is_usable(atom):
                last_word = None
            elif word == last_word:
                runs[-1].append(atom)
            else:
                runs.append([atom])
                last_word = word
        return [tuple(run) for run in runs if self._needs_hangul(run[-1])]

    def _atoms(self, tokens: Iterable[tuple[str, int]]) -> list[tuple[str, int]]:
        atoms: list[tuple[str, int]] = []
        for token, word in tokens:
            if atoms and self._starts_mid_character(token):
                atoms[-1] = (atoms[-1][0] + token, word)
            else:
                atoms.append((token, word))
        return atoms

    def _can_be_one_token(self, atom: str) -> bool:
        merges = self._merges
        text = merges.spelling.bytes_of(atom).decode(errors="replace")
        return (
            atom not in merges.added_tokens
            and _ATOM.fullmatch(text) is not None
            and merges.plan(atom) is not None
        )
