"""Every public name explains itself, and every example in a docstring gives what it shows."""

import ast
import doctest
import functools
import inspect
import re

import pytest
import surface
from conftest import JAVA_TAGGERS, ROOT, marks_for

import kotok


def is_documented_kind(value):
    is_property = isinstance(value, property | functools.cached_property)
    return is_property or inspect.isfunction(value) or inspect.isclass(value)


def public_definitions():
    """Return each public function, class, method and property once, by one of its names."""
    objects = surface.public_objects()
    objects |= {label: type(value) for label, value in surface.returned_objects().items()}
    names = {}
    for name, value in objects.items():
        if is_documented_kind(value) or inspect.ismodule(value):
            names.setdefault(value, name)
    return [pytest.param(value, id=name) for value, name in names.items()]


def docstring_of(value):
    """An override may rely on the docstring of the method that it overrides."""
    if inspect.isclass(value):
        return inspect.getdoc(value) if vars(value).get("__doc__") else ""
    return inspect.getdoc(value) or ""


def documented_parameters(value):
    if inspect.isclass(value):
        is_made_by_users = value in surface.exported().values() and value is not kotok.ModelInput
        parameters = surface.parameters_of(value) if is_made_by_users else None
    else:
        parameters = surface.parameters_of(value)
    named = [name for name, kind, _ in parameters or () if not kind.startswith("VAR")]
    return [name for name in named if name not in ("self", "cls")]


def returns_something(function):
    return function.__annotations__.get("return") not in (None, "None")


@pytest.mark.parametrize("value", public_definitions())
def test_a_public_name_has_a_docstring_with_an_example(value):
    docstring = docstring_of(value)
    assert ">>> " in docstring
    for name in documented_parameters(value):
        assert re.search(rf"(?m)^    (\w+, )*{name}(, \w+)*: ", docstring), f"explain {name}"
    if inspect.isfunction(value) and returns_something(value):
        assert "Returns:" in docstring or "Yields:" in docstring


def docstrings_with_examples():
    """Find them in the source, since importing every module would need every extra."""
    for path in sorted((ROOT / "kotok").rglob("*.py")):
        source = path.read_text(encoding="utf-8")
        if ">>> " not in source:
            continue
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                docstring = ast.get_docstring(node) or ""
                if ">>> " in docstring:
                    name = f"{module}:{getattr(node, 'name', 'module')}"
                    yield pytest.param(name, docstring, id=name, marks=marks_of(docstring))


def marks_of(docstring):
    examples = "".join(one.source for one in doctest.DocTestParser().get_examples(docstring))
    words = set(re.findall(r"\w+", examples.lower()))
    if words & {"torch", "automodelforcausallm"}:
        return [pytest.mark.optional]
    return [mark for name in (*JAVA_TAGGERS, "spacy") if name in words for mark in marks_for(name)]


@pytest.mark.parametrize(("name", "docstring"), list(docstrings_with_examples()))
def test_an_example_gives_what_it_shows(name, docstring, tmp_path, monkeypatch, own_registry):
    """It runs in an empty folder, with `kotok` imported and nothing else."""
    monkeypatch.chdir(tmp_path)
    names = {"kotok": kotok, "__name__": "__main__"}
    test = doctest.DocTestParser().get_doctest(docstring, names, name, name, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert (result.failed, result.attempted > 0) == (0, True)
