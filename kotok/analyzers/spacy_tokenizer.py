"""A spaCy tokenizer that uses a kotok analyzer. spaCy finds it by an entry point in setup.cfg."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from kotok import analyzers
from kotok.analyzers.morpheme import Slice, slices

_WORD_OR_SPACES = re.compile(r"\S+|\s+")

# The Universal POS tags for Okt's tags and Hannanum's, which spaCy's Korean table does not have.
_OTHER_TAGS = {
    "Noun": "NOUN",
    "Verb": "VERB",
    "Adjective": "ADJ",
    "Adverb": "ADV",
    "Josa": "ADP",
    "Determiner": "DET",
    "Number": "NUM",
    "Punctuation": "PUNCT",
    "Exclamation": "INTJ",
    "N": "NOUN",
    "P": "VERB",
    "J": "ADP",
    "S": "PUNCT",
    "I": "INTJ",
}


def create(analyzer: str = "mecab") -> Callable[[Any], "KoreanTokenizer"]:
    return lambda nlp: KoreanTokenizer(nlp.vocab, analyzers.analyzer(analyzer))


class KoreanTokenizer:
    """Each token is a slice of the text. Its first morpheme gives `tag_`, `pos_` and `lemma_`."""

    def __init__(self, vocab: Any, analyzer: analyzers.Analyzer) -> None:
        self.vocab = vocab
        self.analyzer = analyzer

    def __call__(self, text: str) -> Any:
        from spacy.tokens import Doc

        parts: list[Slice] = []
        done = 0
        for part in slices(self.analyzer.morphemes(text)):
            parts += [*_unanalyzed_tokens(text, done, part.start), part]
            done = part.end
        parts += _unanalyzed_tokens(text, done, len(text))

        # The only text between two tokens is a single space.
        starts = {part.start for part in parts} | {len(text)}
        spaces = [part.end not in starts for part in parts]
        doc = Doc(self.vocab, words=[text[start:end] for start, end, _ in parts], spaces=spaces)
        doc.user_data["full_tags"] = []
        for token, (_, _, morphemes) in zip(doc, parts, strict=True):
            full_tag = "+".join(morpheme.tag for morpheme in morphemes)
            doc.user_data["full_tags"].append(full_tag)
            token.tag_ = "_SP" if token.is_space and not morphemes else full_tag.partition("+")[0]
            token.pos_ = _universal_tag(token.tag_)
            token.lemma_ = morphemes[0].lemma if morphemes else token.text
        return doc

    def pipe(self, texts: Iterable[str], batch_size: int = 1000, **_: Any) -> Iterator[Any]:
        """Yield a `Doc` for each text. As in spaCy's own tokenizers, `batch_size` is not used."""
        yield from map(self, texts)

    def detailed_tokens(self, text: str) -> Iterator[dict[str, str]]:
        """Yield the surface, the lemma and the full tag of each token that is not white space."""
        doc = self(text)
        for token, full_tag in zip(doc, doc.user_data["full_tags"], strict=True):
            if not token.is_space:
                yield {"surface": token.text, "lemma": token.lemma_, "tag": full_tag}

    def score(self, examples: Any) -> Any:
        from spacy.scorer import Scorer
        from spacy.training import validate_examples

        validate_examples(examples, "KoreanTokenizer.score")
        return Scorer.score_tokenization(examples)

    # spaCy's config holds the analyzer's name, so these methods have nothing to store.
    def to_bytes(self, **_: Any) -> bytes:
        return b""

    def from_bytes(self, data: bytes, **_: Any) -> "KoreanTokenizer":
        return self

    def to_disk(self, path: Any, **_: Any) -> None:
        pass

    def from_disk(self, path: Any, **_: Any) -> "KoreanTokenizer":
        return self


def _unanalyzed_tokens(text: str, gap_start: int, gap_end: int) -> Iterator[Slice]:
    """Yield the words and the runs of white space in a part of `text` that has no morpheme."""
    for run in _WORD_OR_SPACES.finditer(text, gap_start, gap_end):
        start, end = run.span()
        if start > 0 and text[start] == " ":
            start += 1  # spaCy stores one space as a flag of the token before it
        if start < end:
            yield Slice(start, end, [])


def _universal_tag(tag: str) -> str:
    from spacy.lang.ko.tag_map import TAG_MAP
    from spacy.parts_of_speech import NAMES
    from spacy.symbols import POS

    if tag == "_SP":
        return "SPACE"
    # Kiwi and Kkma refine the Sejong tags with a suffix, as in VV-I and EFN.
    for prefix in (tag, tag[:3], tag[:2]):
        if prefix in TAG_MAP:
            return str(NAMES[TAG_MAP[prefix][POS]])
    return _OTHER_TAGS.get(tag, "X")
