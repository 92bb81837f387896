"""Makes each user word one token, by adding it to the model's pieces."""

from kotok.core.user_words.entries import UserWords
from kotok.errors import KotokError
from kotok.models import Model, editing
from kotok.normalizers.chain import Chain
from kotok.stages.layout import Layout


def word_units(words: UserWords, normalizer: Chain, layout: Layout) -> list[str]:
    """Return each word as the model sees it after a space, and after a bracket or a line end."""
    spellings = normalizer.decomposer.spellings() if normalizer.decomposer else {}
    spaces = (" ", "") if layout.folds else ("",)
    return [space + word.translate(spellings) for word in words for space in spaces]


def with_words(model: Model, units: list[str], room: int, other_ids: int) -> Model:
    """Return a model of at most `room` pieces: the last learned ones give way to the words."""
    kept, lacking = len(model.pieces), editing.missing_pieces(model, units)
    wanted = set(units)
    while kept and kept + len(lacking) > room:
        kept -= 1
        if model.pieces[kept] in wanted:
            lacking.append(model.pieces[kept])
    least = editing.required_piece_count(model)
    if kept < least or kept + len(lacking) > room:
        size = (
            other_ids + least + len(editing.missing_pieces(editing.truncate(model, least), units))
        )
        raise KotokError(
            f"{other_ids + room:,} ids cannot hold the user words too, at two ids each; ask for a "
            f"size of at least {size}, or let them be split into pieces"
        )
    return editing.add_pieces(editing.truncate(model, kept), units)
