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


def exported_stages(package: Mapping[str, Any], kind: type) -> dict[str, Any]:
    """Return the subclasses of `kind` in a package's `__all__`, by name. Pass its `globals()`."""
    exported = [package[name] for name in package["__all__"]]
    return {stage.name: stage for stage in exported if kind in stage.mro()[1:]}


def describe(stage: Stage) -> dict[str, Any]:
    """Return a stage as files hold it."""
    return {"type": stage.name, **stage.settings()}
