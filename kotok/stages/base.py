"""What all saved stages have in common."""

from abc import ABC
from collections.abc import Mapping
from typing import Any, ClassVar, TypeVar

StageT = TypeVar("StageT", bound="Stage")


class Stage(ABC):
    """A step of a pipeline that can be written to a tokenizer file and rebuilt from it."""

    name: ClassVar[str]
    """Its name in the file, and in strategy names."""

    @property
    def word(self) -> str:
        """What stands for this very stage in a strategy name."""
        return self.name

    def settings(self) -> dict[str, Any]:
        """Return all that decides this stage's results, as JSON values."""
        return {}

    @classmethod
    def from_settings(cls: type[StageT], settings: Mapping[str, Any]) -> StageT:
        """Undo `settings`. Raises TypeError if their names differ, and ValueError for a bad one."""
        return cls(**settings)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


def describe(stage: Stage) -> dict[str, Any]:
    """Return a stage as files hold it."""
    return {"type": stage.name, **stage.settings()}
