"""Writes a tokenizer for other libraries, after checking that they give its ids."""

import os
from collections.abc import Iterable
from typing import Any

from kotok._util.arguments import check_choice, check_flag
from kotok._util.atomic_write import write_atomically
from kotok.corpus import Source, read_corpus
from kotok.errors import KotokError
from kotok.export import destination
from kotok.export.checking import NotExact
from kotok.export.folder_options import FolderOptions
from kotok.export.target import Request
from kotok.export.targets import FORMATS, target_for
from kotok.own_tokenizer import OwnTokenizer
from kotok.tokenizer import Tokenizer, codec_of


def export(
    tokenizer: Tokenizer,
    path: str | os.PathLike[str],
    *,
    format: str,
    overwrite: bool,
    check: Source | None,
    **folder_options: Any,
) -> str:
    """Do the work of `Tokenizer.export`, and return advice on how to use the files."""
    tokenizer = exportable(tokenizer)
    check_choice("format", format, FORMATS)
    check_flag("overwrite", overwrite)
    options = FolderOptions(**folder_options)
    options.check_format(format)
    target = target_for(format)
    texts: Iterable[str] = () if check is None else read_corpus(check)
    place = destination.checked_path(path, is_folder=not target.suffixes)
    request = Request(tokenizer, place, options, texts)
    try:
        files = target.make_files(request)
    except NotExact as error:
        raise KotokError(f"cannot export {codec_of(tokenizer).name} as {format}: {error}") from None
    if not target.suffixes:
        destination.write_folder(place, files, overwrite)
    for suffix in target.suffixes:
        write_atomically(f"{place}{suffix}", files[suffix])
    return target.advice(request)


def exportable(tokenizer: Tokenizer) -> OwnTokenizer:
    if not isinstance(tokenizer, OwnTokenizer):
        raise KotokError(f"{tokenizer!r} was not trained by kotok; use its own files as they are")
    return tokenizer
