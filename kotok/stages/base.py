"""The base class of the stages that a tokenizer file holds."""

from abc import ABC
from collections.abc import Mapping
from typing import Any, ClassVar, TypeVar

StageT = TypeVar("StageT", bound="Stage")


class Stage(ABC):
    """A step of a pipeline that can be written to a tokenizer file and rebuilt from it.

    Attributes:
        name: The name of the stage in tokenizer files and in strategy names.
    """

    name: ClassVar[str]

    @property
    def word(self) -> str:
        """The word for this stage in a strategy name. It is `name`, unless a setting changes it.

        Example:
            >>> stage = kotok.normalizers.Jamo(content_only=True)
            >>> stage.name, stage.word
            ('jamo', 'jamo-content')
        """
        return self.name

    def settings(self) -> dict[str, Any]:
        """Return everything that decides the results of this stage. The tokenizer file holds it.

        Returns:
            JSON values by name, from which `from_settings` can rebuild the stage.

        Example:
            >>> kotok.normalizers.ShortenRepeats(keep=2).settings()
            {'keep': 2}
        """
        return {}

    @classmethod
    def from_settings(cls: type[StageT], settings: Mapping[str, Any]) -> StageT:
        """Rebuild a stage from its settings. By default, they are the constructor's arguments.

        Args:
            settings: A result of the `settings` method.

        Returns:
            A stage that gives the same results as the saved stage.

        Raises:
            TypeError: If the names of the settings are not those of this stage.
            ValueError, KotokError: If a setting has a value that the stage cannot use.

        Example:
            >>> stage = kotok.normalizers.ShortenRepeats.from_settings({"keep": 2})
            >>> stage.normalize("ㅋㅋㅋㅋ")
            'ㅋㅋ'
        """
        return cls(**settings)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


def exported_stages(package: Mapping[str, Any], kind: type) -> dict[str, Any]:
    """Return the subclasses of `kind` in a package's `__all__`, by name. Pass its `globals()`."""
    exported = [package[name] for name in package["__all__"]]
    return {stage.name: stage for stage in exported if kind in stage.mro()[1:]}


def describe(stage: Stage) -> dict[str, Any]:
    """Return the JSON object that stands for `stage` in a file."""
    return {"type": stage.name, **stage.settings()}
