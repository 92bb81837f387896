import bisect
from abc import ABC, abstractmethod
from itertools import groupby
from typing import Any, ClassVar

from kotok._util.texts import check_text
from kotok.analyzers.morpheme import Morpheme
from kotok.analyzers.sentences import split_sentences
from kotok.text.chunks import STAND_IN, WORD, chunks


class Analyzer(ABC):
    """Made by `kotok.analyzer`. Results have KoNLPy's shapes, and each analyzer's own tags."""

    name: ClassVar[str]

    # How the tags of each kind start.
    noun_tags: ClassVar[tuple[str, ...]] = ("N",)
    grammatical_tags: ClassVar[tuple[str, ...]] = ("J", "E")
    final_ending_tags: ClassVar[tuple[str, ...]] = ("EF",)

    @abstractmethod
    def analyze_chunk(self, chunk: str) -> list[Morpheme]:
        """Return the morphemes of a `Chunk.seen`, in order."""

    def morphs(self, text: str) -> list[str]:
        """Return the morphemes."""
        return [morpheme.form for morpheme in self.morphemes(text)]

    def pos(self, text: str, *, flatten: bool = True, join: bool = False) -> list[Any]:
        """Return `(morpheme, tag)` pairs, or with `join` strings like `학교/NNG`.

        With `flatten=False` they come in one list for each eojeol.
        """
        morphemes = self.morphemes(text)

        def shown(morpheme: Morpheme) -> str | tuple[str, str]:
            return f"{morpheme.form}/{morpheme.tag}" if join else (morpheme.form, morpheme.tag)

        if flatten:
            return list(map(shown, morphemes))
        starts = [word.start() for word in WORD.finditer(text)]
        words = groupby(morphemes, lambda morpheme: bisect.bisect(starts, morpheme.start))
        return [list(map(shown, word)) for _, word in words]

    def nouns(self, text: str) -> list[str]:
        """Return the morphemes that are nouns."""
        return [
            found.form for found in self.morphemes(text) if found.tag.startswith(self.noun_tags)
        ]

    def lemmas(self, text: str) -> list[str]:
        """Return the morphemes in their dictionary forms: 춥다 for 추워."""
        return [morpheme.lemma for morpheme in self.morphemes(text)]

    def sentences(self, text: str) -> list[str]:
        """Return the sentences, as slices of `text` with no white space around them."""
        finals = [
            found.end
            for found in self.morphemes(text)
            if found.tag.rpartition("+")[2].startswith(self.final_ending_tags)
        ]
        return split_sentences(text, finals)

    def morphemes(self, text: str) -> list[Morpheme]:
        """Return the morphemes with their spans in `text`."""
        check_text(text)
        found = []
        for seen, positions in chunks(text):
            for form, tag, start, end, lemma in self.analyze_chunk(seen):
                start, end = positions[start], positions[end]
                if STAND_IN in form:
                    form = lemma = text[start:end]
                found.append(Morpheme(form, tag, start, end, lemma))
        return found

    def is_grammatical(self, tag: str) -> bool:
        """Whether `tag` is that of a particle or an ending."""
        return tag.startswith(self.grammatical_tags)

    def __repr__(self) -> str:
        return f"<kotok analyzer {self.name}>"
