from abc import abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, TypeVar

from kotok._util.extras import installed_release, warn_of_other_release
from kotok.errors import KotokError
from kotok.stages.base import Stage

LibraryStageT = TypeVar("LibraryStageT", bound="LibraryPreTokenizer")


class PreTokenizer(Stage):
    needs_analyzer: ClassVar[bool] = True
    """False for plain rules, which a tokenizer's standalone form keeps."""

    @abstractmethod
    def cuts(self, chunk: str) -> Iterable[int]:
        """Return the positions in `chunk` where a unit starts, in any order.

        A chunk is part of one line and has at most 2,048 characters. Its Hangul is composed. It
        has no NUL, no white space but U+0020, and none at either end. White space always cuts, so
        those positions may be left out.
        """


class LibraryPreTokenizer(PreTokenizer):
    """Its cuts come from an optional library, whose release is saved with it."""

    module: ClassVar[str]
    rules: ClassVar[int | None] = None
    """The version of kotok's own rules for what the library gets, where they decide cuts."""

    def __init__(self) -> None:
        self._release = installed_release(self.module, self.name)

    def settings(self) -> dict[str, Any]:
        return {"library": self._release, **({"rules": self.rules} if self.rules else {})}

    @classmethod
    def from_settings(cls: type[LibraryStageT], settings: Mapping[str, Any]) -> LibraryStageT:
        stage = cls()
        stage._adopt(settings)
        return stage

    def _adopt(self, settings: Mapping[str, Any]) -> None:
        if self.rules and settings.get("rules", self.rules) != self.rules:
            raise KotokError(
                f"it was trained with version {settings['rules']!r} of kotok's rules for "
                f"{self.name}, and this kotok has version {self.rules}, so the ids would differ; "
                "load it with the kotok that saved it"
            )
        release = settings.get("library")
        if not isinstance(release, str) or {**self.settings(), "library": release} != settings:
            raise TypeError("other settings")
        warn_of_other_release(release, self._release)
        self._release = release
