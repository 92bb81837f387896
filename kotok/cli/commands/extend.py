import argparse
import os
from pathlib import Path

from kotok.cli.console import note
from kotok.cli.training_options import add_training_arguments, call_with
from kotok.errors import KotokError
from kotok.loading import load_or_download
from kotok.own_tokenizer import OwnTokenizer
from kotok.strategies.parsing import parse_size
from kotok.training.extension import extend
from kotok.training.llm.given import warn_of_lone_file

SUMMARY = "add a domain's pieces, or Korean to an LLM's tokenizer; every old id keeps its meaning"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "base",
        metavar="BASE",
        help="a name from `kotok list` or a kotok file; or a Hugging Face folder, tokenizer.json "
        "or Hub name, for which -o names a folder",
    )
    parser.add_argument(
        "--add", required=True, metavar="N", help="how many new ids, such as 500 or 4k"
    )
    add_training_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    add, output = parse_size(arguments.add.lower()), arguments.output
    _protect_base(Path(arguments.base), Path(output))
    base = load_or_download(arguments.base)
    if is_foreign := not isinstance(base, OwnTokenizer):
        from kotok.training.llm.extended import check_folder

        warn_of_lone_file(arguments.base)
        check_folder(output)
        _protect_model(Path(output))
    tokenizer = call_with(
        arguments, extend, "split_user_words", writes_folder=is_foreign, base=base, add=add
    )
    tokenizer.save(output)
    if not arguments.quiet:
        new = tokenizer.vocab_size - base.vocab_size
        note(f"Saved {tokenizer.vocab_size:,} ids to {output}, {new:,} of them new")


def _protect_base(base: Path, output: Path) -> None:
    places = [base, base.parent] if base.name == "tokenizer.json" else [base]
    if os.path.exists(base) and os.path.exists(output) and any(map(output.samefile, places)):
        raise KotokError(f"{output} is the base, which models may need; give -o another")


def _protect_model(folder: Path) -> None:
    if os.path.exists(folder / "config.json") and any(folder.glob("tokenizer*")):
        raise KotokError(f"{folder} holds a model and the tokenizer that it needs; give -o another")
