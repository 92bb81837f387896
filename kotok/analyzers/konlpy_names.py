"""What programs that were written for KoNLPy expect of a tagger, besides its methods."""

import functools
import json
from collections.abc import Callable
from typing import Any, ClassVar, ParamSpec, TypeVar

from kotok._util.arguments import check_flag
from kotok._util.extras import package_folder

P = ParamSpec("P")
T = TypeVar("T")


def accepts_phrase(method: Callable[P, T]) -> Callable[P, T]:
    """Let callers write `phrase=` for `text=`, as they do in KoNLPy."""

    @functools.wraps(method)
    def call(*arguments: P.args, **options: P.kwargs) -> T:
        if "phrase" in options and "text" not in options:
            options["text"] = options.pop("phrase")
        return method(*arguments, **options)

    return call


def checked_flag(name: str, value: Any) -> bool:
    """KoNLPy also takes 0 and 1, and many programs write `norm=1`."""
    if not (isinstance(value, int) and value in (0, 1)):
        check_flag(name, value)
    return bool(value)


class HasTagset:
    """A base class of the analyzers whose tags KoNLPy describes."""

    _tagset_file: ClassVar[str]

    @property
    def tagset(self) -> dict[str, str]:
        """The Korean description of each tag. It is read from KoNLPy, and needs no Java.

        Raises:
            KotokError: If KoNLPy is not installed.

        Example:
            >>> kotok.analyzer("mecab").tagset["NNG"]
            '일반 명사'
        """
        folder = package_folder("konlpy", "tagset") / "data" / "tagset"
        return dict(json.loads((folder / self._tagset_file).read_bytes()))
