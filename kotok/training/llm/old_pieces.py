"""The old ids that spell each new token of an extended tokenizer."""

from kotok.core.engines.reference import PythonModelEngine
from kotok.core.file_format import Parts
from kotok.core.own_codec import OwnCodec
from kotok.errors import KotokError
from kotok.foreign.hugging_face import HuggingFaceCodec
from kotok.models import ByteBpe
from kotok.tokenizer import Tokenizer, codec_of


def old_pieces(base: Tokenizer, extended: Tokenizer) -> list[list[int]]:
    """Return what `base` makes of each new token, in the order of the new ids."""
    old, new = codec_of(base), codec_of(extended)
    if new.vocabulary.pieces[: base.vocab_size] == old.vocabulary.pieces:
        if isinstance(old, HuggingFaceCodec) and isinstance(new, HuggingFaceCodec):
            return [_of_token(old, new, n) for n in range(base.vocab_size, extended.vocab_size)]
        if isinstance(old, OwnCodec) and isinstance(new, OwnCodec):
            return _of_own(old.parts, new.parts)
    raise KotokError(
        f"{new.name} is not an extension of {old.name}; give the model's own tokenizer "
        "first, and then what kotok.extend made of it"
    )


def _of_token(base: HuggingFaceCodec, extended: HuggingFaceCodec, token_id: int) -> list[int]:
    token = extended.piece(token_id)
    if token_id in extended.added_ids:  # such as a pad token; it is plain text
        return base.encode_texts((token,), 1)[0]
    # The model alone, since a token may be a part of a character, and must get no leading space.
    return [piece.id for piece in base.backend.model.tokenize(token)]


def _of_own(base: Parts, extended: Parts) -> list[list[int]]:
    old, new = base.model, extended.model
    if isinstance(old, ByteBpe) and isinstance(new, ByteBpe):
        old, new = old.over_bytes, new.over_bytes
    engine = PythonModelEngine(base.model, base.layout)
    return [engine.ids_of(old.segment(piece)) for piece in new.pieces[len(old.pieces) :]]
