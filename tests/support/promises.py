"""Checks of what kotok promises for each text. They work on any tokenizer that kotok trained."""

import re
import unicodedata
from itertools import accumulate, groupby

from kotok import hangul
from kotok.analyzers.mecab import ReferenceMecabAnalyzer
from kotok.core.engines.reference import PythonModelEngine
from kotok.core.own_codec import unit_rules
from kotok.models import ByteBpe
from kotok.own_tokenizer import parts_of
from kotok.pre_tokenizers import Mecab, MecabNouns
from kotok.text import jamo
from kotok.tokenizer import codec_of


class ReferenceMecab(Mecab):
    analyzer = ReferenceMecabAnalyzer()


class ReferenceNouns(MecabNouns):
    analyzer = ReferenceMecabAnalyzer()


def nfc(text):
    return unicodedata.normalize("NFC", text)


def normalizers_of(tok):
    return [stage.name for stage in parts_of(tok).normalizer.stages]


def is_byte_level(tok):
    return isinstance(parts_of(tok).model, ByteBpe)


def bytes_of(tok, piece):
    """Return the bytes that a piece stands for, reading it as a user would."""
    spaced = piece.replace(parts_of(tok).layout.space_mark, " ").encode()
    byte_pattern = rb"<0x(..)>" if is_byte_level(tok) else rb"\A<0x(..)>\Z"
    return re.sub(byte_pattern, lambda byte: bytes([int(byte[1], 16)]), spaced)


def reference_units(tok, text):
    stage = parts_of(tok).pre_tokenizer
    kind = {Mecab: ReferenceMecab, MecabNouns: ReferenceNouns}.get(type(stage))
    twin = kind(rules=stage.rules) if kind else stage
    return unit_rules(parts_of(tok)._replace(pre_tokenizer=twin)).split(tok.normalize(text))


def reference_ids(tok, text):
    engine = PythonModelEngine(parts_of(tok).model, parts_of(tok).layout)
    return engine.encode(tuple(reference_units(tok, text)))


def check_nothing_is_lost(tok, text, encoding):
    if parts_of(tok).layout.byte_fallback:
        assert tok.decode(encoding.ids) == tok.normalize(text)
    if tok.lossless:
        assert tok.normalize(text) == (text if "none" in normalizers_of(tok) else nfc(text))


def check_offsets_cover_the_text(tok, text, encoding):
    assert len(encoding.offsets) == len(encoding.word_ids) == len(encoding.pieces) == len(encoding)
    last_start = covered = 0
    for start, end in encoding.offsets:
        assert last_start <= start <= covered <= end
        last_start, covered = start, end
    assert covered == len(text)


def check_a_span_holds_the_source_of_its_piece(tok, text, encoding):
    names = normalizers_of(tok)
    for piece, (start, end) in zip(encoding.pieces, encoding.offsets, strict=True):
        if piece == parts_of(tok).layout.unknown_token:
            continue
        leading_space = " " if start == 0 else ""
        source = leading_space + tok.normalize(text[start:end])
        forms = [source]
        if "jamo" in names:
            forms += [hangul.decompose(source), source.translate(jamo.escapes())]
        if "nfd" in names:
            forms.append("".join(unicodedata.normalize("NFD", char) for char in source))
        # Whether Σ is final depends on text outside the span.
        wanted = bytes_of(tok, piece.replace("ς", "σ"))
        assert "Σ" in text or any(wanted in form.replace("ς", "σ").encode() for form in forms)


def check_the_pieces_of_a_span_join_to_it(tok, text, encoding):
    if normalizers_of(tok) != ["none"] or is_byte_level(tok) or not tok.lossless:
        return
    tokens = zip(encoding.offsets, encoding.pieces, strict=True)
    for number, ((start, end), group) in enumerate(groupby(tokens, key=lambda token: token[0])):
        joined = b"".join(bytes_of(tok, piece) for _, piece in group).decode()
        leading_space = " " if number == 0 and parts_of(tok).layout.folds else ""
        assert joined == leading_space + text[start:end]


def check_word_ids_count_eojeols(tok, text, encoding):
    words = {}
    for word_id, token_id in zip(encoding.word_ids, encoding.ids, strict=True):
        words.setdefault(word_id, []).append(token_id)
    assert tok.decode(words.pop(None, [])).strip(" \ufffd").strip() == "" or not tok.lossless
    # A token that spans eojeols belongs to the first eojeol, so later eojeols may have no token.
    if any(b" " in bytes_of(tok, piece).strip() for piece in encoding.pieces):
        for word_id, (start, end) in zip(encoding.word_ids, encoding.offsets, strict=True):
            if stripped := text[start:end].lstrip():
                assert word_id == len(text[: end - len(stripped) + 1].split()) - 1
        return
    assert list(words) == list(range(len(text.split())))
    if tok.lossless:
        decoded = [tok.decode(ids) for ids in words.values()]
        if parts_of(tok).layout.spaces == "pattern":  # a token may hold any white space at its ends
            decoded = [word.strip() for word in decoded]
        assert decoded == tok.normalize(text).split()


def check_text_stays_text(tok, text, encoding):
    assert set(encoding.pieces) & set(tok.special_tokens) <= {parts_of(tok).layout.unknown_token}


def check_no_token_crosses_a_cut(tok, text, encoding):
    if parts_of(tok).layout.byte_fallback:
        token_ends = set(accumulate(len(bytes_of(tok, piece)) for piece in encoding.pieces))
        units = codec_of(tok).pre_tokenizer_engine.split(tok.normalize(text))
        assert set(accumulate(len(unit.encode()) for unit in units)) <= token_ends


def check_promises(tok, text):
    encoding = tok.align(text)
    assert encoding.ids == tok.encode(text)
    assert encoding.pieces == [tok.id_to_piece(token_id) for token_id in encoding.ids]
    for check in (
        check_nothing_is_lost,
        check_offsets_cover_the_text,
        check_a_span_holds_the_source_of_its_piece,
        check_the_pieces_of_a_span_join_to_it,
        check_word_ids_count_eojeols,
        check_text_stays_text,
        check_no_token_crosses_a_cut,
    ):
        check(tok, text, encoding)
    return encoding.ids
