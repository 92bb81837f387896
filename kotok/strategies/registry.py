"""Registers users' stages, and checks that a tokenizer file can hold them."""

import inspect
import json
import re
import sys
from collections.abc import Iterable
from typing import Any, TypeVar

from kotok import learners, models, normalizers, pre_tokenizers
from kotok.errors import KotokError
from kotok.pre_tokenizers.characters import Standalone
from kotok.stages.base import Stage

T = TypeVar("T", bound=type)

_TABLES: dict[type, dict[str, Any]] = {
    normalizers.Normalizer: normalizers.BY_NAME,
    pre_tokenizers.PreTokenizer: pre_tokenizers.BY_NAME,
    learners.Learner: learners.BY_NAME,
    models.Model: models.BY_NAME,
}
_BUILT_IN = {stage for table in _TABLES.values() for stage in table.values()}
_BUILT_IN |= {learners.WholeUnitLearner, Standalone}
_BUILT_IN_NAMES = {stage.name for stage in _BUILT_IN} | {"jamo-content"}

# A name must not hold the + that separates stages in a strategy, and must not end like a size.
_NAME = re.compile(r"[a-z][a-z0-9_.-]*")
_ENDS_IN_SIZE = re.compile(r".*-[0-9]+k?")


def register(stage: T) -> T:
    """Register a stage of your own under its `name`. Use it as a class decorator.

    Strategies can then name the stage, and tokenizers that use it can be saved and loaded. A
    tokenizer file holds only the stage's name and settings, so register the class before you call
    `kotok.load`. Registering a name again replaces the earlier class.

    Args:
        stage: A subclass of `Normalizer`, `PreTokenizer`, `Learner` or `Model`. Its `name` must be
            in lower case, and must have `_` or `.` in it, which no built-in name ever will. Stages
            of two kinds cannot share a name, except a learner and its model.

    Returns:
        The same class.

    Raises:
        KotokError: `stage` is not such a subclass, its name is not allowed, or it does not define
            a method that it must.

    Example:
        >>> @kotok.register
        ... class NoTildes(kotok.normalizers.Normalizer):
        ...     name = "no_tildes"
        ...     def normalize(self, text):
        ...         return text.replace("~", "")
        >>> kotok.train(["좋아요~"] * 2, "no_tildes+eojeol-286").tokenize("좋아요~~")
        ['▁좋아요']
    """
    kind = next((kind for kind in _TABLES if isinstance(stage, type) and kind in stage.mro()), None)
    if kind is None:
        kinds = ", ".join(map(_public_name, _TABLES))
        raise KotokError(f"register got {stage!r}; give a class that derives from one of: {kinds}")
    name = getattr(stage, "name", None)
    if not (isinstance(name, str) and _NAME.fullmatch(name)) or _ENDS_IN_SIZE.fullmatch(name):
        raise KotokError(
            f"{stage.__name__}.name is {name!r}; give the class a name in lower case that does "
            "not end in a size, such as 'my_stage'"
        )
    if name in _BUILT_IN_NAMES:
        raise KotokError(f"{name!r} is built in; give {stage.__name__} a name of its own")
    if "_" not in name and "." not in name:
        raise KotokError(
            f"names like {name!r} are kept for built-in stages; give {stage.__name__} a name "
            f"with _ or . in it, such as 'my_{name}'"
        )
    for other, table in _TABLES.items():
        may_share = other is kind or {kind, other} == {learners.Learner, models.Model}
        if name in table and not may_share:
            raise KotokError(
                f"{name!r} already names the {other.__name__} {table[name].__name__}; "
                f"give {stage.__name__} a name of its own"
            )
    if missing := getattr(stage, "__abstractmethods__", ()):
        raise KotokError(f"{stage.__name__} lacks the method {min(missing)}; define it")
    _TABLES[kind][name] = stage
    return stage


def is_built_in(stage: type) -> bool:
    return stage in _BUILT_IN


def check_stage(stage: object, kind: type) -> None:
    """Raise unless `stage` is an instance of `kind` that can be saved and loaded unchanged."""
    if not isinstance(stage, kind):
        example = next(iter(_TABLES[kind].values()))
        raise KotokError(
            f"Pipeline got {stage!r} where it needs an instance of {_public_name(kind)}, such as "
            f"{example.__name__}; pass one, or give kotok.train a strategy name"
        )
    if is_built_in(type(stage)) or not isinstance(stage, Stage):
        return
    title = type(stage).__name__
    if _TABLES[kind].get(getattr(stage, "name", "")) is not type(stage):
        raise KotokError(
            f"{title} is not registered, so it could not be saved; give it a name of its own, "
            "and decorate it with @kotok.register"
        )
    if unsaved := _unsaved_parameters(stage):
        raise KotokError(
            f"{title} would not survive saving, since its settings() lacks {', '.join(unsaved)}; "
            "make it return all the arguments of its __init__ as JSON values"
        )
    try:
        rebuilt = type(stage).from_settings(json.loads(json.dumps(stage.settings())))
        survives = _has_same_attributes(stage, rebuilt)
    except (TypeError, ValueError):
        survives = False
    if not survives or "type" in stage.settings():
        raise KotokError(
            f"{title} would not survive saving; make its settings() return the arguments of its "
            "__init__ as JSON values, none of them called type"
        )


def importable_classes(stages: Iterable[Stage]) -> list[type]:
    """Return the classes of the user's own stages that a pickle can import by name."""
    classes = [type(stage) for stage in stages if not is_built_in(type(stage))]
    return [
        kind
        for kind in classes
        if getattr(sys.modules.get(kind.__module__), kind.__qualname__, None) is kind
    ]


def _unsaved_parameters(stage: Stage) -> list[str]:
    """Return the parameters of a user's `__init__` that loading would not pass."""
    kind = type(stage)
    if not _is_users_code(kind.__init__) or _is_users_code(kind.from_settings):
        return []
    parameters = inspect.signature(stage.__init__).parameters.values()  # type: ignore[misc]
    variadic = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    names = [parameter.name for parameter in parameters if parameter.kind not in variadic]
    saved = stage.settings()
    return [name for name in names if name not in saved]


def _is_users_code(method: object) -> bool:
    # A method of `object` has no __module__. A function that `exec` made may have None there.
    module = getattr(method, "__module__", "kotok") or ""
    return module.partition(".")[0] != "kotok"


def _has_same_attributes(stage: Stage, rebuilt: Stage) -> bool:
    # Private containers, and private values that start empty, are skipped: they may be caches.
    return _plain_attributes(stage) == _plain_attributes(rebuilt) and all(
        vars(stage).get(key) == value
        for key, value in vars(rebuilt).items()
        if isinstance(value, str | int | float | re.Pattern) and value
    )


def _plain_attributes(stage: Stage) -> dict[str, Any]:
    plain_types = (str, int, float, list, tuple, dict, set, frozenset, re.Pattern)
    return {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in vars(stage).items()
        if isinstance(value, plain_types) and not key.startswith("_")
    }


def _public_name(kind: type) -> str:
    return f"{kind.__module__.removesuffix('.base')}.{kind.__name__}"
