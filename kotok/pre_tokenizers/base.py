"""The interface of a pre-tokenizer, and the base class of those that run another library."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, TypeVar

from kotok._util.extras import installed_release, warn_of_other_release
from kotok.errors import KotokError
from kotok.stages.base import Stage

LibraryStageT = TypeVar("LibraryStageT", bound="LibraryPreTokenizer")


class PreTokenizer(Stage):
    """The base class of pre-tokenizers, which say where to cut a text into units.

    A pre-tokenizer returns only positions. kotok itself handles white space, long lines, offsets
    and decoding, so a pre-tokenizer cannot lose or change text.

    To write your own:

    1. Set `name`, in lower case and with `_` or `.` in it.
    2. Define `cuts`. It must always give the same cuts for the same chunk.
    3. If `__init__` takes arguments, return them from `settings` as a dict of JSON values.
    4. Decorate the class with `kotok.register`. A tokenizer file holds only the name and the
       settings, so a program must also register the class before it calls `kotok.load`.

    Attributes:
        name: The name of the pre-tokenizer in strategies and in tokenizer files.
        needs_analyzer: Whether the cuts come from an analyzer. If so, `Tokenizer.standalone`
            replaces the pre-tokenizer. Set it to False for plain rules, such as a regex.

    Example:
        >>> @kotok.register
        ... class BeforeTopic(kotok.pre_tokenizers.PreTokenizer):
        ...     name = "before_topic"
        ...     needs_analyzer = False
        ...     def cuts(self, chunk):
        ...         return [position for position, char in enumerate(chunk) if char in "은는"]
        >>> kotok.train(["학교는"] * 2, "before_topic-287").tokenize("학교는")
        ['▁학교', '는']
    """

    needs_analyzer: ClassVar[bool] = True

    @abstractmethod
    def cuts(self, chunk: str) -> Iterable[int]:
        """Find the positions where units start.

        Args:
            chunk: A part of one line of normalized text, of at most 2,048 characters. Its Hangul
                is composed. It has no NUL, and its only white space is U+0020, never at an end.
                Only `gpt` and `gpt-phrases` get the whole text instead, as it is.

        Returns:
            Positions from 0 to `len(chunk)`, counted in characters. They may come in any order,
            and may repeat. The ends of the chunk and the positions next to white space may be
            left out, because kotok cuts there itself.

        Example:
            >>> sorted(kotok.pre_tokenizers.Mecab().cuts("학교에서도"))  # 학교|에서|도
            [0, 2, 4, 5]
        """


class LibraryPreTokenizer(PreTokenizer):
    """A pre-tokenizer that runs an optional library, and saves which release it was."""

    module: ClassVar[str]
    """The name under which the library is imported."""
    rules: ClassVar[int | None] = None
    """The version of kotok's rules for preparing the library's input, if they affect the cuts."""

    def __init__(self) -> None:
        self._release = installed_release(self.module, self.name)

    def settings(self) -> dict[str, Any]:
        """Return what a tokenizer file records of this pre-tokenizer.

        Returns:
            The release of the library, and the version of kotok's rules if there are any.

        Example:
            >>> kotok.pre_tokenizers.Moses().settings()
            {'library': 'sacremoses==...', 'rules': 1}
        """
        if self.rules:
            return {"library": self._release, "rules": self.rules}
        return {"library": self._release}

    @classmethod
    def from_settings(cls: type[LibraryStageT], settings: Mapping[str, Any]) -> LibraryStageT:
        """Rebuild a saved pre-tokenizer. Warns if another release of the library is installed.

        Args:
            settings: What `settings` returned.

        Returns:
            A pre-tokenizer with those settings.

        Raises:
            KotokError: The library is not installed, or kotok's rules for it have changed.
            TypeError: The settings are not those of this class.

        Example:
            >>> moses = kotok.pre_tokenizers.Moses()
            >>> moses.from_settings(moses.settings())
            Moses()
        """
        stage = cls()
        stage._restore(settings)
        return stage

    def _restore(self, settings: Mapping[str, Any]) -> None:
        """Check saved settings against this installation, and keep the saved release."""
        if self.rules and settings.get("rules", self.rules) != self.rules:
            raise other_rules_error(self.name, settings["rules"], self.rules)
        release = settings.get("library")
        if not isinstance(release, str) or {**self.settings(), "library": release} != settings:
            raise TypeError(f"these are not the settings of {self.name}")
        warn_of_other_release(release, self._release)
        self._release = release


def other_rules_error(name: str, saved: object, known: int) -> KotokError:
    return KotokError(
        f"it was trained with version {saved!r} of kotok's rules for {name}, and this kotok has "
        f"version {known}, so the ids would differ; load it with the kotok that saved it"
    )
