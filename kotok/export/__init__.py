"""Writes a tokenizer for other libraries, after checking that they give its ids."""

import os
from collections.abc import Iterable
from typing import Any

from kotok._util.arguments import check_choice, check_flag
from kotok._util.atomic_write import write_atomically
from kotok.corpus import Source, read_corpus
from kotok.errors import KotokError
from kotok.export import destination, rank_files
from kotok.export.checking import NotExact
from kotok.export.folder_options import FolderOptions
from kotok.export.targets import sentencepiece_model, transformers_folder
from kotok.own_tokenizer import OwnTokenizer
from kotok.tokenizer import Tokenizer

FORMATS = ("transformers", "sentencepiece", "merges", "tiktoken")


def export(
    tokenizer: Tokenizer,
    path: str | os.PathLike[str],
    *,
    format: str,
    overwrite: bool,
    check: Source | None,
    **folder_options: Any,
) -> None:
    """What `Tokenizer.export` runs."""
    tokenizer = exportable(tokenizer)
    check_choice("format", format, FORMATS)
    check_flag("overwrite", overwrite)
    options = FolderOptions(**folder_options)
    if format != "transformers" and (given := options.given()):
        raise KotokError(f"{given[0]} is only for the transformers format; leave it out")
    target = destination.checked_path(path, is_folder=format in ("transformers", "merges"))
    texts: Iterable[str] = () if check is None else read_corpus(check)

    try:
        if format == "transformers":
            files = transformers_folder.checked_files(tokenizer, options, texts, target)
            destination.write_folder(target, files, overwrite)
        elif format == "merges":
            destination.write_folder(target, rank_files.checked_merges(tokenizer, texts), overwrite)
        elif format == "sentencepiece":
            write_atomically(target, sentencepiece_model.checked_model(tokenizer, texts))
        else:
            ranks, settings = rank_files.checked_tiktoken(tokenizer, texts)
            write_atomically(f"{target}.json", settings)
            write_atomically(target, ranks)
    except NotExact as error:
        raise KotokError(f"cannot export {tokenizer._name} as {format}: {error}") from None


def exportable(tokenizer: Tokenizer) -> OwnTokenizer:
    if not isinstance(tokenizer, OwnTokenizer):
        raise KotokError(f"{tokenizer!r} was not trained by kotok; use its own files as they are")
    return tokenizer
