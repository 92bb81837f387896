"""Holds an extension to its promises, with the library that will run it."""

from kotok.core.codec import Codec
from kotok.errors import KotokError
from kotok.foreign.hugging_face import HuggingFaceCodec
from kotok.training.llm.spelling import HANGUL_RUN, Spelling

# Latin, digits, white space, and the scripts whose bytes are nearest to Hangul's.
OTHER_SCRIPTS = (
    "Kim's GPT-4o_x,  3.14159 (café)!?\t\r\n\n  2024",
    "漢字 かな 🍜 Привет ㄅㄆ ㆐ ꀀ ꥐ ꯹ ▁ <0x41>",
)


def check_extension(base: HuggingFaceCodec, extended: Codec, spelling: Spelling) -> None:
    if problem := _problem(base, extended, spelling):
        raise KotokError(
            f"{base.name} cannot be extended exactly, since {problem}; extend it as its "
            "publisher gave it, and add tokens of your own afterwards"
        )


def _problem(base: HuggingFaceCodec, extended: Codec, spelling: Spelling) -> str | None:
    old_pieces, all_pieces = base.vocabulary.pieces, extended.vocabulary.pieces
    if all_pieces[: len(old_pieces)] != old_pieces:
        return "its tokens would get other ids"
    # Added tokens are in the model now, which must not give them where the base did not.
    added = map(base.piece, sorted(base.added_ids))
    for text in (*OTHER_SCRIPTS, *(f"0{x}0" for x in added if not HANGUL_RUN.search(x))):
        if extended.encode_texts((text,), 1) != base.encode_texts((text,), 1):
            return f"{text!r} would get other ids"
    assert isinstance(extended, HuggingFaceCodec)
    model = extended.backend.model
    # Whole words are not enough: a token must also come about inside a word, by merges.
    ignored, model.ignore_merges = model.ignore_merges, False
    try:
        for token_id in range(len(old_pieces), len(all_pieces)):
            token = extended.piece(token_id)
            reached = [found.id for found in model.tokenize(token)] == [token_id]
            if not (reached and spelling.needs_hangul(token)):
                return f"the new token {token!r} would not be given for its own text"
    finally:
        model.ignore_merges = ignored
    return None
