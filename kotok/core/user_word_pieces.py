"""Makes each user word one token, by adding it to the model's pieces."""

from kotok.errors import KotokError
from kotok.models import Model, editing
from kotok.normalizers.chain import Chain
from kotok.stages.layout import Layout
from kotok.user_words.entries import UserWords


def word_units(words: UserWords, normalizer: Chain, layout: Layout) -> list[str]:
    """Return the units of each word: with a folded space, and without (as after a bracket)."""
    spellings = normalizer.decomposer.spellings() if normalizer.decomposer else {}
    spaces = ("",) if layout.spaces == "token" else (" ", "")
    return [space + word.translate(spellings) for word in words for space in spaces]


def add_word_pieces(model: Model, units: list[str], room: int, other_ids: int) -> Model:
    """Return a model of at most `room` pieces, with `units` in place of the last learned ones."""
    kept, added = len(model.pieces), len(editing.missing_pieces(model, units))
    wanted = set(units)
    while kept and kept + added > room:
        kept -= 1
        if model.pieces[kept] in wanted:
            added += 1
    required = editing.required_piece_count(model)
    if kept < required or kept + added > room:
        missing = editing.missing_pieces(editing.truncate(model, required), units)
        min_size = other_ids + required + len(missing)
        raise KotokError(
            f"{other_ids + room:,} ids cannot hold the user words too, at two ids each; ask for a "
            f"size of at least {min_size}, or let them be split into pieces"
        )
    return editing.add_pieces(editing.truncate(model, kept), units)
