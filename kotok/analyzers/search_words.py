"""Prepares user words for `search_terms`, which looks for them in folded text."""

from kotok.text.folding import fold
from kotok.user_words.entries import MAX_WORD_CHARS, UserWords, WordParts


def searchable_words(words: UserWords, parts: WordParts) -> tuple[UserWords, WordParts]:
    """Fold each word and its parts. Of words that become equal, the first keeps its tag."""
    folded_words: dict[str, str] = {}
    folded_parts: dict[str, tuple[str, ...]] = {}
    for word, tag in words.items():
        folded = " ".join(fold(word).split())
        if not 0 < len(folded) <= MAX_WORD_CHARS:
            continue
        # A symbol or a foreign word is no stem, but every user word must be a term.
        folded_words.setdefault(folded, "NNG" if tag.startswith("S") else tag)
        its_parts = tuple(fold(" ".join(parts[word])).split()) if word in parts else ()
        if "".join(its_parts) == folded.replace(" ", ""):
            folded_parts.setdefault(folded, its_parts)
    return dict(sorted(folded_words.items())), folded_parts
