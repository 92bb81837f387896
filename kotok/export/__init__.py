"""Writes a tokenizer for other libraries, after checking that they give the same ids."""

import os

from kotok._util.arguments import check_choice, check_flag, checked_path
from kotok._util.atomic_write import check_writable, write_atomically
from kotok.corpus import Source, read_corpus
from kotok.errors import KotokError
from kotok.export.checking import NotExact
from kotok.export.destination import write_folder
from kotok.export.folder_options import FolderOptions as FolderOptions
from kotok.export.target import Request
from kotok.export.targets import TARGETS, target_for
from kotok.own_tokenizer import OwnTokenizer
from kotok.tokenizer import Tokenizer, codec_of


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
    texts = () if check is None else read_corpus(check)
    request = Request(tokenizer, checked_path("the export's path", path), options, texts)
    if target.suffixes:
        check_writable(path)
    elif os.path.lexists(path) and not os.path.isdir(path):
        raise KotokError(f"cannot export to {path}: it is a file; give a folder for this format")
    try:
        files = target.make_files(request)
    except NotExact as error:
        raise KotokError(f"cannot export {codec_of(tokenizer).name} as {format}: {error}") from None
    if not target.suffixes:
        write_folder(request.path, files, overwrite)
    for suffix in target.suffixes:
        write_atomically(f"{request.path}{suffix}", files[suffix])
    return target.advice(request)


def checked_exportable(tokenizer: Tokenizer) -> OwnTokenizer:
    if not isinstance(tokenizer, OwnTokenizer):
        raise KotokError(f"{tokenizer!r} was not trained by kotok; use its own files as they are")
    return tokenizer
