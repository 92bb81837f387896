"""The public ways into a tokenizer, each as a call to time."""

import functools
from collections.abc import Callable

from peers import flat_as_lists

from kotok import Tokenizer
from timing.bench import as_documents
from timing.race import Contestant, each

BATCH = "`encode_batch`"
LOOP = "`encode`"
PIECES = "`tokenize`"
FLAT = "`encode_flat`"
ALIGN = "`align`"
ALIGN_FLAT = "`align_flat`"
PADDED = "`model_input`"
PADDED_OFFSETS = "`model_input`, offsets"
SAMPLE = "`sample`"
DECODE = "`decode`"
STREAM = "`decode_stream`"
TRUNCATE = "`truncate`"
CHUNK = "`chunk`"
CHUNK_LINES = "`chunk`, no blank lines"

CHUNK_TOKENS = 512
TRUNCATED_TOKENS = 32
_BATCH_LINES = 64
_DOCUMENT_CHARS = 12_000


def ways_into(tokenizer: Tokenizer) -> dict[str, Contestant]:
    encode_batch = functools.partial(tokenizer.encode_batch, threads=1)
    padded = functools.partial(tokenizer.model_input, threads=1)
    chunk = each(lambda text: tokenizer.chunk(text, CHUNK_TOKENS))

    def stream(rows: list[list[int]]) -> None:
        stream = tokenizer.decode_stream()
        for ids in rows:
            for token_id in ids:
                stream.push(token_id)
            stream.finish()

    ways = [
        list_contestant(BATCH, tokenizer),
        Contestant(LOOP, each(tokenizer.encode)),
        Contestant(PIECES, each(tokenizer.tokenize)),
        flat_contestant(FLAT, tokenizer),
        Contestant(ALIGN, each(tokenizer.align)),
        Contestant(ALIGN_FLAT, functools.partial(tokenizer.align_flat, threads=1)),
        Contestant(PADDED, by_batch(padded)),
        Contestant(PADDED_OFFSETS, by_batch(lambda batch: padded(batch, offsets=True).offsets)),
        Contestant(SAMPLE, each(functools.partial(tokenizer.sample, seed=1))),
        Contestant(DECODE, each(tokenizer.decode), prepare=encode_batch),
        Contestant(STREAM, stream, prepare=encode_batch),
        Contestant(TRUNCATE, each(lambda text: tokenizer.truncate(text, TRUNCATED_TOKENS))),
        Contestant(CHUNK, chunk, prepare=documents_with("\n\n")),
        Contestant(CHUNK_LINES, chunk, prepare=documents_with("\n")),
    ]
    return {way.name: way for way in ways}


def list_contestant(name: str, tokenizer: Tokenizer) -> Contestant:
    return Contestant(name, functools.partial(tokenizer.encode_batch, threads=1), _check(tokenizer))


def flat_contestant(name: str, tokenizer: Tokenizer) -> Contestant:
    encode = functools.partial(tokenizer.encode_flat, threads=1)
    return Contestant(name, encode, _check(tokenizer), flat_as_lists)


def _check(tokenizer: Tokenizer) -> Callable[[list[int]], str] | None:
    return tokenizer.decode if tokenizer.lossless else None


def by_batch(work: Callable[[list[str]], object]) -> Callable[[list[str]], None]:
    """Work on one batch after another, and drop each result, as a training loop does."""

    def run(lines: list[str]) -> None:
        for start in range(0, len(lines), _BATCH_LINES):
            work(lines[start : start + _BATCH_LINES])

    return run


def documents_with(separator: str) -> Callable[[list[str]], list[str]]:
    """Return a function that joins lines into documents of about 30 KB."""
    return lambda lines: as_documents(lines, sum(map(len, lines)) // _DOCUMENT_CHARS + 1, separator)
