"""Teach an LLM Korean tokens, from the tokenizer to the trained model. Needs kotok[hf] and torch.

    python examples/adapt_llm.py HuggingFaceTB/SmolLM2-135M-Instruct -o smol-ko \\
        --korean ko/ --english en.txt --test-korean ko-test.txt --test-english en-test.txt

docs/adapting-an-llm.md explains each step. The steps are in the folder `adaptation`.
"""

import argparse
import heapq
import random
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from adaptation import scoring, starting_rows, training
from adaptation.text import Lines, TrainingText
from torch.utils.flop_counter import FlopCounterMode
from transformers import AutoModelForCausalLM, AutoTokenizer

import kotok

NEW_ROWS_SHARE = 0.1
FIT_BATCHES = 32
POINTS = 3


class Curve:
    """Counts the compute, and prints the model's scores."""

    def __init__(self, korean: list[str], english: list[str]) -> None:
        self.korean, self.english = korean, english
        self.tflops = 0.0
        self._start = time.monotonic()

    def add_point(self, title: str, model: Any, tokenizer: kotok.Tokenizer) -> None:
        korean = scoring.bits_per_character(model, tokenizer, self.korean)
        english = scoring.bits_per_character(model, tokenizer, self.english)
        minutes = (time.monotonic() - self._start) / 60
        print(
            f"{title:<18}{minutes:5.1f} min {self.tflops:6.1f} TFLOPs   "
            f"bits a character: Korean {korean:.3f}, English {english:.3f}",
            flush=True,
        )

    def follow(self, steps: Iterator[float], until: float) -> None:
        """Take training steps until this much compute is used, or the steps end."""
        for tflops in steps:
            self.tflops += tflops
            if self.tflops >= until:
                break


def sample_lines(paths: list[Path], count: int) -> list[str]:
    lines = (line for text in kotok.Corpus(paths) for line in text.splitlines() if line)
    return heapq.nsmallest(count, lines, key=lambda _: random.random())


def adapt(arguments: argparse.Namespace) -> None:
    test_korean = scoring.scored_lines(arguments.test_korean)
    curve = Curve(test_korean, scoring.scored_lines(arguments.test_english))
    korean_lines = sample_lines(arguments.korean, arguments.lines)
    english_lines = sample_lines(arguments.english, arguments.lines // 10 + 1)
    base = AutoTokenizer.from_pretrained(arguments.model)
    model: Any = AutoModelForCausalLM.from_pretrained(arguments.model, dtype="float32")
    model.to("cuda" if torch.cuda.is_available() else "cpu")

    # 1. Extend the tokenizer.
    if arguments.tokenizer:
        AutoTokenizer.from_pretrained(arguments.tokenizer).save_pretrained(arguments.output)
    else:
        kotok.extend(base, arguments.korean, arguments.add).save(arguments.output)
    tokenizer, old_size = kotok.load(arguments.output), len(base)
    korean = Lines(tokenizer, korean_lines, "Korean")
    text = TrainingText(korean, Lines(tokenizer, english_lines, "English"), arguments.ngram_share)

    # 2. Give each new token its rows. This also refuses a tokenizer that does not extend the base.
    kotok.resize_embeddings(model, base, tokenizer)
    if tokenizer.vocab_size > old_size:
        starting_rows.untie_head(model)
        curve.add_point("Mean rows", model, tokenizer)
        if arguments.rows == "counts":
            with FlopCounterMode(display=False) as counter:
                starting_rows.set_input_rows(model, old_size, korean.ids)
                starting_rows.fit_output_rows(model, old_size, text, FIT_BATCHES)
            curve.tflops += counter.get_total_flops() / 1e12
            curve.add_point("Rows from counts", model, tokenizer)

        # 3. Train the new rows, so that their first errors do not disturb the layers.
        tflops = NEW_ROWS_SHARE * arguments.tflops
        curve.tflops += sum(training.train_new_rows(model, old_size, text, tflops, arguments.rate))
        curve.add_point("New rows trained", model, tokenizer)
    else:
        curve.add_point("The base", model, tokenizer)

    # 4. Train everything.
    start = curve.tflops
    if start >= arguments.tflops:
        raise kotok.KotokError(f"the new rows alone took {start:.3g} TFLOPs; give more --tflops")
    steps = training.train_all(model, text, arguments.tflops - start, arguments.rate)
    for point in range(1, POINTS):
        curve.follow(steps, until=start + (arguments.tflops - start) * point / POINTS)
        curve.add_point("Training", model, tokenizer)
    curve.tflops += sum(steps)
    model.save_pretrained(arguments.output)
    curve.add_point("Trained", model, tokenizer)

    tokens = sum(map(len, tokenizer.encode_batch(test_korean)))
    base_tokens = sum(map(len, base(test_korean, add_special_tokens=False).input_ids))
    print(f"Korean takes {tokens / base_tokens:.3f} times the base's tokens.")
    speed = scoring.characters_per_second(model, tokenizer, test_korean)
    print(f"The model writes {speed:.1f} characters a second. It is in {arguments.output}.")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Teach an LLM Korean tokens, and train it.")
    add = parser.add_argument
    add("model", help="the folder or Hub name of a causal language model")
    add("-o", "--output", type=Path, required=True, help="a new folder for the result")
    paths: dict[str, Any] = {"nargs": "+", "type": Path, "required": True, "metavar": "PATH"}
    add("--korean", help="the text to learn", **paths)
    add("--english", help="text that the model should not forget", **paths)
    add("--test-korean", help="other Korean text, for the scores", **paths)
    add("--test-english", help="other English text, for the scores", **paths)
    add("--add", type=int, default=8000, help="how many tokens to add")
    add("--tokenizer", help="use this extended tokenizer, or the model's own to add no tokens")
    add("--rows", choices=("counts", "mean"), default="counts", help="how the new rows start")
    add("--tflops", type=float, default=30, help="the compute; 30 take 14 minutes on one core")
    add("--rate", type=float, default=5e-4, help="the learning rate")
    add("--ngram-share", type=float, default=0.875, help="the share of targets from counts, 0 to 1")
    add("--lines", type=int, default=150_000, help="how many Korean lines to sample")
    add("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if min(arguments.tflops, arguments.rate, arguments.lines) <= 0:
        parser.error("--tflops, --rate and --lines must be above 0")
    if not 0 <= arguments.ngram_share <= 1:
        parser.error("--ngram-share must be from 0 to 1")
    if arguments.output.is_file() or any(arguments.output.glob("*")):
        parser.error(f"{arguments.output} is not an empty folder; choose a new one")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    random.seed(arguments.seed)
    torch.manual_seed(arguments.seed)
    try:
        adapt(arguments)
    except (kotok.KotokError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
