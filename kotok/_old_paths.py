"""Keeps the module paths of earlier releases importable, because users' pickles name them.

A pickle names each class and function by its module. If you move one that users can hold, add its
old module here. tests/compatibility opens the pickles of every release.
"""

import importlib
import sys
from importlib.machinery import ModuleSpec
from typing import Any

_MOVED_MODULES = {
    "kotok.agreement": "kotok.core.agreement",
    "kotok.alignment": "kotok.core.alignment",
    "kotok.extension": "kotok.training.extension",
    "kotok.layout": "kotok.stages.layout",
    "kotok.llm": "kotok.training.llm",
    "kotok.llm.embeddings": "kotok.training.llm.embeddings",
    "kotok.llm.extended": "kotok.training.llm.extended",
    "kotok.packing.windows": "kotok.packing.shards",
    "kotok.pipeline": "kotok.training.pipeline",
    "kotok.registry": "kotok.strategies.registry",
}


class _OldPathImporter:
    """Imports an old path as an empty module that gets each name from the new one."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in _MOVED_MODULES:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        moved = importlib.import_module(_MOVED_MODULES[module.__name__])
        module.__getattr__ = lambda name: getattr(moved, name)


def install() -> None:
    sys.meta_path.append(_OldPathImporter())
