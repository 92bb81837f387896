"""Cuts Hangul into atoms: the shortest runs of a base's tokens that make up whole characters.

Where an old merge joins the last byte of a syllable to the first byte of the next, one atom holds
both syllables.
"""

import functools
import itertools
import json
import re
from typing import Any

from kotok._util.extras import require
from kotok.training.llm.merges import Merges, with_merges
from kotok.training.llm.spelling import HANGUL

Atoms = tuple[str, ...]

_ATOM = re.compile(f" ?[{HANGUL}]*")
# Some bases add a space before the first word. A digit before the text takes that space instead.
_LEAD_IN = "0"


class AtomFinder:
    """Finds atoms with the base's own stages, since no merge can cross the cuts that they make."""

    def __init__(self, document: dict[str, Any], merges: Merges) -> None:
        self._merges = merges
        vocab = dict(merges.vocab)
        if not merges.spelling.byte_level:
            # Give each missing letter a token, so that it is an atom and not three byte tokens.
            letters = re.findall(f"[{HANGUL}]", "".join(map(chr, range(0xD800))))
            missing = [letter for letter in letters if letter not in vocab]
            vocab.update(zip(missing, itertools.count(max(vocab.values()) + 1)))
        document = with_merges(document, vocab, merges.pairs)
        document["model"].update(ignore_merges=False, dropout=None)
        document.update(post_processor=None, truncation=None, padding=None)
        library = require("tokenizers", "extending a Hugging Face tokenizer")
        self._backend = library.Tokenizer.from_str(json.dumps(document))
        self._starts_mid_character = functools.cache(merges.spelling.starts_mid_character)
        self._needs_hangul = functools.cache(merges.spelling.needs_hangul)
        self._is_usable = functools.cache(self._can_be_one_token)

    def find_runs(self, text: str) -> list[Atoms]:
        """Return the runs of Hangul atoms that merges may join. A run has its leading space."""
        runs: list[list[str]] = []
        last_word_id = None
        for atom, word_id in self._atoms_with_word_ids(text):
            if not self._is_usable(atom):
                last_word_id = None
            elif word_id == last_word_id:
                runs[-1].append(atom)
            else:
                runs.append([atom])
                last_word_id = word_id
        return [tuple(run) for run in runs if self._needs_hangul(run[-1])]

    def _atoms_with_word_ids(self, text: str) -> list[tuple[str, int]]:
        encoding = self._backend.encode(_LEAD_IN + text, add_special_tokens=False)
        atoms: list[tuple[str, int]] = []
        for token, word_id in zip(encoding.tokens, encoding.word_ids, strict=True):
            if atoms and self._starts_mid_character(token):
                atoms[-1] = (atoms[-1][0] + token, word_id)
            else:
                atoms.append((token, word_id))
        return atoms

    def _can_be_one_token(self, atom: str) -> bool:
        text = self._merges.spelling.bytes_of(atom).decode(errors="replace")
        if atom in self._merges.added_tokens or not _ATOM.fullmatch(text):
            return False
        return self._merges.plan(atom) is not None
