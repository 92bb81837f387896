"""How the users of other libraries do the job of each way in. Each table is by kotok's call."""

import functools
import importlib
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from peers import MorphemePeers, import_if_installed, tokenizer_json
from sentencepiece import SentencePieceProcessor

from timing import ways
from timing.race import Contestant, each

# The smallest shipped vocabulary that tokenizers runs as a usual byte-level BPE.
_BYTE_LEVEL = "gpt+morphbpe-64k"


def of_sentencepiece(model: SentencePieceProcessor) -> dict[str, Contestant]:
    encode: Any = functools.partial(model.encode, num_threads=1)
    with_offsets = functools.partial(encode, return_type="offset_mapping")

    def padded(lines: list[str]) -> object:
        rows = encode(lines, return_type="numpy")
        input_ids = np.zeros((2, len(rows), max(map(len, rows))), np.int64)
        for number, ids in enumerate(rows):
            input_ids[0, number, : len(ids)] = ids
            input_ids[1, number, : len(ids)] = 1  # the attention mask
        return input_ids

    def truncate(text: str) -> object:
        return model.decode(model.encode(text)[: ways.TRUNCATED_TOKENS])

    def chunk(text: str) -> list[str]:
        starts = [start for start, _ in with_offsets(text)["offsets"][:: ways.CHUNK_TOKENS]]
        return [text[start:end] for start, end in pairwise([*starts, len(text)])]

    sample = functools.partial(encode, enable_sampling=True, alpha=0.1, nbest_size=-1)
    offsets = Contestant("sentencepiece, offsets", with_offsets)
    chunks = Contestant(
        "sentencepiece, cut at any token", each(chunk), prepare=ways.documents_with("\n")
    )
    decode = functools.partial(model.decode, num_threads=1)
    return {
        ways.BATCH: Contestant("sentencepiece", encode),
        ways.LOOP: Contestant("sentencepiece, in a loop", each(model.encode)),
        ways.PIECES: Contestant("sentencepiece, pieces", lambda lines: encode(lines, out_type=str)),
        ways.FLAT: Contestant(
            "sentencepiece, arrays", functools.partial(encode, return_type="numpy")
        ),
        ways.ALIGN: offsets,
        ways.ALIGN_FLAT: offsets,
        ways.PADDED: Contestant("sentencepiece, then NumPy", ways.by_batch(padded)),
        ways.PADDED_OFFSETS: offsets,
        ways.SAMPLE: Contestant("sentencepiece, dropout", sample),
        ways.DECODE: Contestant("sentencepiece, decoding", decode, prepare=encode),
        ways.TRUNCATE: Contestant("sentencepiece, encode and decode", each(truncate)),
        ways.CHUNK: chunks,
        ways.CHUNK_LINES: chunks,
    }


def of_tokenizers(folder: Path) -> dict[str, Contestant]:
    if not (tokenizers := import_if_installed("tokenizers")):
        return {}
    library = tokenizers.Tokenizer.from_file(tokenizer_json(_BYTE_LEVEL, folder))

    def encode(lines: list[str]) -> list[list[int]]:
        return [encoding.ids for encoding in library.encode_batch_fast(lines)]

    def offsets(lines: list[str]) -> object:
        return [(one.ids, one.offsets) for one in library.encode_batch(lines)]

    def stream(rows: list[list[int]]) -> None:
        for ids in rows:
            stream = tokenizers.decoders.DecodeStream(skip_special_tokens=True)
            for token_id in ids:
                stream.step(library, token_id)

    with_offsets = Contestant("tokenizers, offsets", offsets)
    return {
        **dict.fromkeys((ways.ALIGN, ways.ALIGN_FLAT, ways.PADDED_OFFSETS), with_offsets),
        ways.STREAM: Contestant("tokenizers, `DecodeStream`", stream, prepare=encode),
    }


def of_transformers(folder: Path) -> Contestant:
    transformers = importlib.import_module("transformers")
    path = tokenizer_json(_BYTE_LEVEL, folder)
    plain = transformers.PreTrainedTokenizerFast(tokenizer_file=path)
    return Contestant("A plain fast tokenizer", ways.by_batch(plain))


def of_analyzers(peers: MorphemePeers) -> dict[str, list[Contestant]]:
    """Return the peers by the name of the analyzer's method."""

    def forms_and_features(line: str) -> list[list[str]]:
        return [row.split("\t") for row in peers.parse(line).split("\n")[:-2]]

    def pos(line: str) -> list[tuple[str, str]]:
        return [(form, features.partition(",")[0]) for form, features in forms_and_features(line)]

    def nouns(line: str) -> list[str]:
        return [form for form, features in forms_and_features(line) if features.startswith("N")]

    forms = Contestant("mecab-python3, forms", each(lambda line: peers.wakati(line).split()))
    found = {
        "morphs": [forms],
        "pos": [Contestant("mecab-python3, tags", each(pos))],
        "nouns": [Contestant("mecab-python3, nouns", each(nouns))],
        "morphemes": [Contestant("mecab-python3, features", each(forms_and_features))],
        "search_terms": [forms],
    }
    if peers.kiwi:
        found["sentences"] = [Contestant("Kiwi", each(peers.kiwi.split_into_sents))]
    return found
