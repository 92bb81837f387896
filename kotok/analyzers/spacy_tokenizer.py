"""A spaCy tokenizer on a kotok analyzer. spaCy finds it through an entry point in setup.cfg."""

from collections.abc import Callable, Iterator
from typing import Any

from kotok import analyzers
from kotok.analyzers.morpheme import Morpheme, slices
from kotok.text.chunks import WORD

# Universal tags for the tag sets that spaCy's Korean table lacks: Okt's, then Hannanum's.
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
    """Tokens are slices of the text, with `tag_`, `pos_` and `lemma_` of their first morpheme."""

    def __init__(self, vocab: Any, analyzer: analyzers.Analyzer) -> None:
        self.vocab = vocab
        self.analyzer = analyzer

    def __call__(self, text: str) -> Any:
        from spacy.tokens import Doc

        words: list[str] = []
        spaces: list[bool] = []
        morphemes: list[list[Morpheme]] = []
        done = 0
        for start, end, inside in self._tokens(text):
            if words and text[done : done + 1] == " " and done < start:
                spaces[-1] = True
                done += 1
            for word, found in ((text[done:start], []), (text[start:end], inside)):
                if word:
                    words.append(word)
                    spaces.append(False)
                    morphemes.append(found)
            done = end

        doc = Doc(self.vocab, words=words, spaces=spaces)
        for token, found in zip(doc, morphemes, strict=True):
            token.tag_ = found[0].tag.partition("+")[0] if found else "_SP" * token.is_space
            token.pos_ = _universal_tag(token.tag_)
            token.lemma_ = found[0].lemma if found else token.text
        doc.user_data["full_tags"] = ["+".join(each.tag for each in found) for found in morphemes]
        return doc

    def _tokens(self, text: str) -> Iterator[tuple[int, int, list[Morpheme]]]:
        """Yield all but white space, and last an empty token at the end."""
        done = 0
        for start, end, inside in [
            *slices(self.analyzer.morphemes(text)),
            (len(text),) * 2 + ([],),
        ]:
            yield from ((*word.span(), []) for word in WORD.finditer(text, done, start))
            yield start, end, inside
            done = end

    def score(self, examples: Any) -> Any:
        from spacy.scorer import Scorer

        return Scorer.score_tokenization(examples)

    # The analyzer's name is in the pipeline's config, so there is nothing else to store.
    def to_bytes(self, **_: Any) -> bytes:
        return b""

    def from_bytes(self, data: bytes, **_: Any) -> "KoreanTokenizer":
        return self

    def to_disk(self, path: Any, **_: Any) -> None:
        pass

    def from_disk(self, path: Any, **_: Any) -> "KoreanTokenizer":
        return self


def _universal_tag(tag: str) -> str:
    from spacy.lang.ko.tag_map import TAG_MAP
    from spacy.parts_of_speech import NAMES
    from spacy.symbols import POS

    if tag == "_SP":
        return "SPACE"
    # Kiwi and Kkma refine the Sejong tags with a suffix: VV-I, EFN.
    for known in (tag, tag[:3], tag[:2]):
        if known in TAG_MAP:
            return str(NAMES[TAG_MAP[known][POS]])
    return _OTHER_TAGS.get(tag, "X")
