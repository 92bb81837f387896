import argparse
import os
from dataclasses import fields
from pathlib import Path

from kotok.cli.console import note, write_lines
from kotok.cli.corpus_options import CORPUS_HELP, protect_inputs
from kotok.cli.options import add_reading_options
from kotok.corpus import Corpus
from kotok.errors import KotokError, describe
from kotok.export import export, exportable
from kotok.export.folder_options import FolderOptions
from kotok.export.targets import FORMATS, target_for
from kotok.loading import load

SUMMARY = "write a tokenizer for transformers, sentencepiece or tiktoken"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-t",
        "--tokenizer",
        required=True,
        metavar="NAME_OR_FILE",
        help="a name from `kotok list`, or a file from `kotok train`",
    )
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="PATH",
        help="a folder for transformers and merges, and a file for the other formats",
    )
    parser.add_argument(
        "--format", choices=(*FORMATS, "kotok"), default=FORMATS[0], help="default: transformers"
    )
    parser.add_argument(
        "--standalone", action="store_true", help="export the form that needs no analyzer"
    )
    parser.add_argument(
        "--overwrite", action="store_true", help="replace another tokenizer in the folder"
    )

    group = parser.add_argument_group("transformers")
    group.add_argument("--template", help="special tokens around a text, as in '[CLS] $A [SEP]'")
    group.add_argument(
        "--pair-template", metavar="TEMPLATE", help="as in '[CLS] $A [SEP] $B:1 [SEP]:1'"
    )
    group.add_argument("--chat-template", type=Path, metavar="FILE", help="a Jinja file")
    group.add_argument("--max-length", type=int, metavar="N", help="the model's limit, in tokens")
    group.add_argument(
        "--parse-special-tokens",
        action="store_true",
        help="let [CLS] and the like in a text become special tokens",
    )
    group.add_argument(
        "--with-kotok", action="store_true", help="run kotok, even with no analyzer to run"
    )

    group = parser.add_argument_group("checking")
    group.add_argument(
        "--check",
        nargs="+",
        type=Path,
        metavar="CORPUS",
        help=f"also compare the ids on this: {CORPUS_HELP}",
    )
    group.add_argument("--column", action="append", metavar="NAME", help="its text column")
    group.add_argument(
        "--skip-bad", action="store_true", help="skip its undecodable lines and broken rows"
    )
    add_reading_options(group)  # type: ignore[arg-type]


def run(arguments: argparse.Namespace) -> None:
    output = arguments.output
    _protect_inputs(arguments)
    options = {field.name: getattr(arguments, field.name) for field in fields(FolderOptions)}
    if arguments.chat_template:
        options["chat_template"] = _read_chat_template(arguments.chat_template)
    parent = exportable(load(arguments.tokenizer))
    tokenizer = parent.standalone() if arguments.standalone else parent
    texts = _texts_to_check(arguments)

    if arguments.format == "kotok":
        FolderOptions(**options).check_format("kotok")
        tokenizer.save(output)
        advice = "kotok.load opens it."
    else:
        settings = {"format": arguments.format, "overwrite": arguments.overwrite, "check": texts}
        advice = export(tokenizer, output, **settings, **options)
    if texts and tokenizer is not parent:
        write_lines([f"Against {arguments.tokenizer}: {tokenizer.agreement(texts)}"])
    if not arguments.quiet:
        note(f"Saved {tokenizer.vocab_size:,} ids to {output}. {advice}")


def _protect_inputs(arguments: argparse.Namespace) -> None:
    suffixes = () if arguments.format == "kotok" else target_for(arguments.format).suffixes
    outputs = [arguments.output + suffix for suffix in suffixes or ("",)]
    for output in filter(os.path.isfile, outputs):
        if os.path.isfile(arguments.tokenizer) and os.path.samefile(arguments.tokenizer, output):
            raise KotokError(f"{output} is the tokenizer itself; give -o another name")
        if arguments.check:
            protect_inputs(arguments.check, Path(output))


def _read_chat_template(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise KotokError(f"cannot read {path}: {describe(error)}; give a Jinja file") from None
    except UnicodeError:
        raise KotokError(f"{path} is not UTF-8; save it as UTF-8") from None


def _texts_to_check(arguments: argparse.Namespace) -> list[str] | None:
    """They are kept, since a pipe can be read only once."""
    if not arguments.check:
        return None
    reading = {name: getattr(arguments, name) for name in ("column", "encoding", "skip_bad")}
    texts = list(Corpus(arguments.check, **reading))
    if not texts:
        raise KotokError("there is no text to check on; give --check a corpus that has some")
    return texts
