"""The old ids that spell each new token of an extended tokenizer."""

from kotok.core.engines.reference import PythonSegmenter
from kotok.errors import KotokError
from kotok.foreign.hugging_face import HuggingFaceTokenizer
from kotok.models import ByteBpe
from kotok.own_tokenizer import OwnTokenizer
from kotok.tokenizer import Tokenizer


def old_pieces(base: Tokenizer, extended: Tokenizer) -> list[list[int]]:
    """Return what `base` makes of each new token, in the order of the new ids."""
    first = base.vocab_size
    if extended._pieces[:first] == base._pieces:
        if isinstance(base, HuggingFaceTokenizer) and isinstance(extended, HuggingFaceTokenizer):
            return [_of_token(base, extended, n) for n in range(first, extended.vocab_size)]
        if isinstance(base, OwnTokenizer) and isinstance(extended, OwnTokenizer):
            return _of_own(base, extended)
    raise KotokError(
        f"{extended._name} is not an extension of {base._name}; give the model's own tokenizer "
        "first, and then what kotok.extend made of it"
    )


def _of_token(
    base: HuggingFaceTokenizer, extended: HuggingFaceTokenizer, token_id: int
) -> list[int]:
    token = extended.id_to_piece(token_id)
    if token_id in extended._added_ids:  # such as a pad token; it is plain text
        return base.encode(token)
    # The model alone, since a token may be a part of a character, and must get no leading space.
    return [piece.id for piece in base._backend.model.tokenize(token)]


def _of_own(base: OwnTokenizer, extended: OwnTokenizer) -> list[list[int]]:
    old, new = base._parts.model, extended._parts.model
    if isinstance(old, ByteBpe) and isinstance(new, ByteBpe):
        old, new = old.over_bytes, new.over_bytes
    segmenter = PythonSegmenter(base._parts.model, base._parts.layout)
    return [segmenter.ids_of(old.segment(piece)) for piece in new.pieces[len(old.pieces) :]]
