"""Feeds counts to sentencepiece's trainer and reads back what it learned."""

import contextlib
import json
import subprocess
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from kotok._util.child_process import python_command, wait_for_output
from kotok._util.pipes import closed_pipe_as_broken
from kotok.errors import KotokError
from kotok.learners import sentencepiece_worker

# Unigram's result depends on the thread count, so that count must be the same on every machine.
_THREADS = 4
# Less text than this is learned within a second, so it needs no process of its own.
_QUICK_CHARS = 20_000


def train_sentencepiece(
    model_type: str,
    fragments: Mapping[str, int],
    room: int,
    max_chars: int,
    mix_scripts: bool,
    **options: Any,
) -> dict[str, float]:
    """Return pieces with their scores, the best first: characters, and up to `room` longer ones."""
    if not fragments:
        return {}
    import sentencepiece

    alphabet = set(chain.from_iterable(fragments))
    settings = dict(
        input_format="tsv",
        model_type=model_type,
        vocab_size=1 + len(alphabet) + room,  # 1 for its <unk>
        hard_vocab_limit=False,
        max_sentencepiece_length=max_chars,
        split_by_unicode_script=not mix_scripts,
        split_by_number=not mix_scripts,
        character_coverage=1.0,
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        add_dummy_prefix=False,
        bos_id=-1,
        eos_id=-1,
        num_threads=_THREADS,
        minloglevel=2,
        **options,
    )
    rows = (f"{text}\t{count}" for text, count in fragments.items())
    if sum(map(len, fragments)) < _QUICK_CHARS:
        model = sentencepiece_worker.train(rows, settings)
    else:
        model = _train_in_subprocess(rows, settings)
    processor = sentencepiece.SentencePieceProcessor(model_proto=model)
    return {
        processor.id_to_piece(piece_id).replace("▁", " "): processor.get_score(piece_id)
        for piece_id in range(1, processor.get_piece_size())
    }


def _train_in_subprocess(rows: Iterator[str], settings: Mapping[str, Any]) -> bytes:
    """sentencepiece ignores Ctrl-C while it trains, but its process can be killed."""
    command = python_command(sentencepiece_worker.__file__)
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        assert process.stdin
        try:
            with contextlib.suppress(BrokenPipeError), closed_pipe_as_broken():
                process.stdin.write(json.dumps(settings, default=str).encode() + b"\n")
                process.stdin.writelines(f"{row}\n".encode() for row in rows)
            model, errors = wait_for_output(process)
        except BaseException:
            process.kill()
            process.wait()
            with contextlib.suppress(BrokenPipeError), closed_pipe_as_broken():
                process.stdin.close()
            raise
    if process.returncode:
        problem = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise KotokError(
            f"sentencepiece ended with status {process.returncode} ({problem or 'no message'}); "
            "if memory ran out, set a cap with --memory, or memory= in Python"
        )
    return model


def longer_pieces(scores: Mapping[str, float], room: int) -> list[str]:
    """Return the first `room` pieces that have two characters or more."""
    return [piece for piece in scores if len(piece) > 1][:room]
