"""`kotok export`: writes a tokenizer in another library's format."""

import argparse
from dataclasses import fields
from pathlib import Path

from kotok._util.overwriting import Input, check_outputs, check_standard_output
from kotok.cli.console import note, write_lines
from kotok.cli.corpus_options import CORPUS_HELP, add_layout_options
from kotok.cli.inputs import check_output_was_named, corpus_input, tokenizer_input
from kotok.cli.options import add_flag, add_option, add_quiet_flag, values_of
from kotok.corpus import Corpus
from kotok.corpus.reader import READING_OPTIONS
from kotok.errors import KotokError, explain_os_errors
from kotok.export import checked_exportable, export
from kotok.export.folder_options import FolderOptions
from kotok.export.targets import TARGETS
from kotok.foreign.tiktoken_ranks import needs_pattern
from kotok.loading import load
from kotok.tokenizer import remember_inputs

SUMMARY = "write a tokenizer for transformers, sentencepiece, tiktoken or llama.cpp"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    help = "a name from `kotok list`, or a file from `kotok train`"
    add_option(parser, "-t --tokenizer", "NAME_OR_FILE", help, required=True)
    help = "the folder to write (transformers, merges) or the file to write (other formats)"
    add_option(parser, "-o --output", "PATH", help, required=True)
    choices = (*TARGETS, "kotok")
    add_option(parser, "--format", None, "the format to write", choices=choices, default=TARGETS[0])
    add_flag(parser, "--standalone", "export the standalone form, which needs no analyzer")
    add_flag(parser, "--overwrite", "replace another tokenizer that is already in the folder")
    add_quiet_flag(parser)

    group = parser.add_argument_group("options of the transformers format")
    help = "the special tokens around a text, as in '[CLS] $A [SEP]'"
    add_option(group, "--template", "TEMPLATE", help)
    help = "the special tokens around a pair of texts, as in '[CLS] $A [SEP] $B:1 [SEP]:1'"
    add_option(group, "--pair-template", "TEMPLATE", help)
    help = "a Jinja file for apply_chat_template; also for gguf"
    add_option(group, "--chat-template", "FILE", help, type=Path)
    add_option(group, "--max-length", "N", "the most tokens that the model accepts", type=int)
    add_flag(group, "--parse-special-tokens", "turn text such as [CLS] into the special token")
    add_flag(group, "--with-kotok", "make the folder run kotok, even if no analyzer is needed")
    add_flag(group, "--trim-offsets", "leave the space before a token out of its span")

    group = parser.add_argument_group("checking the export")
    help = f"also check that the export gives the same ids on this corpus: {CORPUS_HELP}"
    add_option(group, "--check", "CORPUS", help, nargs="+", type=Path)
    add_layout_options(group)


def run(arguments: argparse.Namespace) -> None:
    output = arguments.output
    values = {field.name: getattr(arguments, field.name) for field in fields(FolderOptions)}
    if arguments.chat_template:
        values["chat_template"] = _read_chat_template(arguments.chat_template)
    options = FolderOptions(**values)
    if needs_pattern(arguments.tokenizer):  # loading would ask for it, and to no use
        raise KotokError(
            f"{arguments.tokenizer} is a tiktoken file, not one that kotok trained; use it as it is"
        )
    original = checked_exportable(load(arguments.tokenizer))
    tokenizer = original.standalone() if arguments.standalone else original
    remember_inputs(tokenizer, _checked_inputs(arguments))
    texts = _texts_to_check(arguments)

    if arguments.format == "kotok":
        options.check_format("kotok")
        tokenizer.save(output)
        advice = "kotok.load opens it."
    else:
        advice = export(tokenizer, output, arguments.format, options, arguments.overwrite, texts)
    if texts and tokenizer is not original:
        write_lines([f"Against {arguments.tokenizer}: {tokenizer.agreement(texts)}"])
    note(f"Saved {tokenizer.vocab_size:,} ids to {output}. {advice}", arguments.quiet)


def _checked_inputs(arguments: argparse.Namespace) -> list[Input]:
    """Return the files that no file of the export may replace."""
    corpus, output = arguments.check or [], Path(arguments.output)
    inputs = [tokenizer_input(arguments.tokenizer), corpus_input(corpus).for_later()]
    check_standard_output(inputs)
    check_outputs([output], inputs)
    check_output_was_named(output, corpus)
    return inputs


def _read_chat_template(path: Path) -> str:
    try:
        with explain_os_errors(f"cannot read {path}", "give a Jinja file"):
            return path.read_text(encoding="utf-8-sig")
    except UnicodeError:
        raise KotokError(f"{path} is not UTF-8; save it as UTF-8") from None


def _texts_to_check(arguments: argparse.Namespace) -> list[str] | None:
    """Read the texts into a list, since they are used twice and a pipe can be read only once."""
    if not arguments.check:
        return None
    reading = values_of(arguments, *READING_OPTIONS)
    del reading["format"]  # the format of the output
    texts = list(Corpus(arguments.check, **reading))
    if not texts:
        raise KotokError("there is no text to check on; give --check a corpus that is not empty")
    return texts
