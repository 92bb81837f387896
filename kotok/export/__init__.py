"""Writes a tokenizer for other libraries, after checking that they give the same ids."""

import os
from pathlib import Path

from kotok._util.arguments import check_choice, check_flag, checked_path
from kotok._util.atomic_write import check_writable, write_atomically
from kotok._util.overwriting import Input, check_outputs
from kotok.core.file_format import is_tokenizer_file
from kotok.corpus import Reader, Source
from kotok.errors import KotokError
from kotok.export.checking import NotExact
from kotok.export.destination import write_folder
from kotok.export.folder_options import FolderOptions as FolderOptions
from kotok.export.target import Request
from kotok.export.targets import TARGETS, target_for
from kotok.own_tokenizer import OwnTokenizer
from kotok.tokenizer import Tokenizer, codec_of, inputs_of


def export(
    tokenizer: Tokenizer,
    path: str | os.PathLike[str],
    format: str,
    options: FolderOptions,
    overwrite: bool,
    check: Source | None,
) -> str:
    """Do the work of `Tokenizer.export`, and return advice on how to use the files."""
    tokenizer = checked_exportable(tokenizer)
    check_choice("format", format, TARGETS)
    check_flag("overwrite", overwrite)
    options.check_format(format)
    target = target_for(format)
    reader = Reader([] if check is None else check)
    texts = (text for batch in reader.batches() for text in batch.texts)
    inputs = [reader.input.for_later(), *inputs_of(tokenizer)]
    request = Request(tokenizer, checked_path("the export's path", path), options, texts)
    if target.suffixes:
        check_writable(path)
        outputs = [Path(f"{request.path}{suffix}") for suffix in target.suffixes]
        # A tiktoken export to `tok` also writes tok.json, which may be the user's tokenizer.
        saved = Input("a tokenizer that kotok saved", list(filter(is_tokenizer_file, outputs)))
        check_outputs(outputs, inputs if overwrite else [*inputs, saved])
    elif os.path.lexists(path) and not os.path.isdir(path):
        raise KotokError(f"cannot export to {path}: it is a file; give a folder for this format")
    try:
        files = target.make_files(request)
    except NotExact as error:
        raise KotokError(f"cannot export {codec_of(tokenizer).name} as {format}: {error}") from None
    if not target.suffixes:
        write_folder(request.path, files, overwrite, inputs)
    for suffix in target.suffixes:
        write_atomically(f"{request.path}{suffix}", files[suffix])
    return target.advice(request)


def checked_exportable(tokenizer: Tokenizer) -> OwnTokenizer:
    if not isinstance(tokenizer, OwnTokenizer):
        raise KotokError(f"{tokenizer!r} was not trained by kotok; use its own files as they are")
    return tokenizer
