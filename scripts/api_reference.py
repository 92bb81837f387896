"""Writes docs/api.md from the docstrings. Run it after you change a public name or its docstring.

griffe reads the source and imports nothing, so the page does not depend on the version of Python or
on which optional libraries are installed.
"""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import griffe

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "api.md"
WIDTH = 100

# griffe's own parser of sections does not take several names in one item.
SECTION_TITLE = re.compile("(?m)^(Args|Attributes|Returns|Yields|Raises|Example):$")
TABLE_HEADINGS = {"Args": "Argument", "Attributes": "Attribute"}

INTRODUCTION = """\
<!-- scripts/api_reference.py writes this page. Edit the docstrings, and run it again. -->

# API reference

These are all of kotok's public names. They keep working in every later release; anything else may
change. Each example needs only `import kotok`. The [README](../README.md#manual) lists the guides,
and `kotok COMMAND --help` describes a command.

In the signatures, `Source` is [any corpus](corpora.md#in-python). A type such as `GivenWords` or
`GivenTokenizer` stands for the forms that the argument's row lists."""

MODULES = ("hangul", "normalizers", "pre_tokenizers", "models", "learners")

# No `__all__` lists these classes, but public functions return them.
RETURNED_CLASSES = (
    "analyzers.base.Analyzer",
    "analyzers.mecab.MecabAnalyzer",
    "analyzers.kiwi.KiwiAnalyzer",
    "analyzers.konlpy.OktAnalyzer",
    "analyzers.konlpy.KomoranAnalyzer",
    "analyzers.konlpy.KkmaAnalyzer",
    "analyzers.konlpy.HannanumAnalyzer",
    "analyzers.morpheme.Morpheme",
    "chunking.text_chunk.TextChunk",
    "core.agreement.Agreement",
    "core.flat_encoding.FlatEncoding",
    "streaming.stream.DecodeStream",
    "model_input.bio.BioLabels",
    "model_input.answers.AnswerLabels",
    "model_input.spans.Misfit",
    "packing.shards.Windows",
    "training.terms.proposal.Term",
    "stages.layout.Layout",
)

Entry = griffe.Function | griffe.Class
Entries = dict[str, Entry]
"""Functions and classes by their headings."""


def reference() -> str:
    """Return the text of the page."""
    package: Any = griffe.load("kotok", search_paths=[ROOT], allow_inspection=False)
    package.exports = sorted([*package.exports, "MorphemeEmbedding"])  # see kotok/__init__.py
    returned = {package[path].name: package[path] for path in RETURNED_CLASSES}
    chapters = [
        ("kotok", package.docstring.value, exports_of(package)),
        ("Returned objects", "kotok makes these objects for you. Do not import them.", returned),
    ]
    for name in MODULES:
        module = package[name]
        chapters.append((module.path, module.docstring.value, exports_of(module)))

    blocks = [INTRODUCTION, contents({title: entries for title, _, entries in chapters})]
    homes: dict[str, str] = {}
    for title, docstring, entries in chapters:
        blocks += [f"## {title}", *section_blocks("", docstring)]
        for heading, entry in entries.items():
            blocks += [f"### {heading}", *entry_blocks(entry)]
            if isinstance(entry, griffe.Class):
                blocks += member_blocks(entry, heading, homes)
    return "\n\n".join(blocks) + "\n"


def exports_of(module: griffe.Module) -> Entries:
    """Return the functions and then the classes of a module's `__all__`."""
    members = [module[str(name)] for name in module.exports or ()]
    functions = [member for member in members if member.is_function]
    classes = [member for member in members if member.is_class]
    return {
        member.path: member.final_target if member.is_alias else member
        for member in functions + classes
    }


def contents(chapters: dict[str, Entries]) -> str:
    rows = ["| In | Names |", "|---|---|"]
    for title, entries in chapters.items():
        names = ", ".join(link(f"`{entry.name}`", heading) for heading, entry in entries.items())
        rows.append(f"| {link(title, title)} | {names} |")
    return "\n".join(rows)


def entry_blocks(entry: Entry | griffe.Attribute) -> Iterator[str]:
    """Yield the signature and the docstring of a function, a class or a property."""
    sections = sections_of(entry)
    if isinstance(entry, griffe.Attribute):
        yield code(f"{entry.name}: {entry.annotation}")
    elif isinstance(entry, griffe.Function):
        yield code(signature(entry, f" -> {entry.returns}"))
    elif "Args" in sections:  # any other class takes no arguments, or only kotok calls it
        yield code(signature(entry, ""))
    for title, text in sections.items():
        yield from section_blocks(title, text)


def signature(entry: Entry, ending: str) -> str:
    parameters: list[str] = []
    for parameter in entry.parameters:
        if parameter.name in ("self", "cls"):
            continue
        if parameter.kind is griffe.ParameterKind.keyword_only and "*" not in parameters:
            parameters.append("*")
        default = parameter.default
        if isinstance(default, griffe.ExprName):  # readers cannot look up an internal constant
            default = entry.modules_collection[default.canonical_path].value
        text = f"{parameter.name}: {parameter.annotation}"
        parameters.append(text if default is None else f"{text} = {default}")
    line = f"{entry.name}({', '.join(parameters)}){ending}"
    if len(line) <= WIDTH:
        return line
    return "\n".join([f"{entry.name}(", *(f"    {text}," for text in parameters), f"){ending}"])


def sections_of(entry: griffe.Object) -> dict[str, str]:
    """Return the sections of a docstring by title. The text before the first has the title ""."""
    docstring = entry.docstring.value if entry.docstring else ""
    parts = ["", *SECTION_TITLE.split(docstring)]
    texts = [textwrap.dedent(text).strip() for text in parts[1::2]]
    return dict(zip(parts[::2], texts, strict=True))


def items_of(section: str) -> list[tuple[list[str], str]]:
    """Return the names and the meaning of each item, as in `column, encoding: How to read.`"""
    items = [item.split(":", 1) for item in re.split(r"\n(?=\S)", section) if item]
    return [(names.split(", "), " ".join(meaning.split())) for names, meaning in items]


def section_blocks(title: str, text: str) -> Iterator[str]:
    if title in TABLE_HEADINGS:
        rows = [f"| {TABLE_HEADINGS[title]} | Meaning |", "|---|---|"]
        for names, meaning in items_of(text):
            cell = meaning.replace("|", r"\|")
            rows.append(f"| {quoted(names)} | {cell} |")
        yield "\n".join(rows)
    elif title == "Raises":
        for names, meaning in items_of(text):
            yield wrapped(f"**Raises** {quoted(names)}: {meaning}")
    elif title in ("Returns", "Yields"):
        yield wrapped(f"**{title}:** {text}")
    else:
        for paragraph in text.split("\n\n"):
            yield code(paragraph, "python") if paragraph.startswith(">>>") else paragraph


def member_blocks(owner: griffe.Class, heading: str, homes: dict[str, str]) -> list[str]:
    """Describe the members of a class, but only link to those that an earlier class has too.

    `homes` gives the heading under which the page describes a member, by the member's path.
    """
    blocks: list[str] = []
    links: list[str] = []
    for name, definer in documented_members(owner).items():
        path = f"{definer.path}.{name}"
        attributes = listed_attributes(definer)
        if path in homes:
            links.append(link(f"`{name}`", homes[path]))
        elif definer is owner and name in attributes:  # the table of the class has it already
            homes[path] = heading
        else:
            homes[path] = f"{heading}.{name}"
            blocks.append(f"#### {homes[path]}")
            blocks += [attributes[name]] if name in attributes else entry_blocks(definer[name])
    return [wrapped(f"**Also has** {', '.join(links)}."), *blocks] if links else blocks


def documented_members(owner: griffe.Class) -> dict[str, griffe.Class]:
    """Return the nearest class that explains each public member, by the member's name."""
    found: dict[str, griffe.Class] = {}
    for kind in (owner, *owner.mro()):
        with_docstring = [name for name, member in kind.members.items() if member.docstring]
        for name in (*listed_attributes(kind), *with_docstring):
            if not name.startswith("_"):
                found.setdefault(name, kind)
    return found


def listed_attributes(owner: griffe.Class) -> dict[str, str]:
    """Return what the section `Attributes:` of a class's docstring says about each name."""
    items = items_of(sections_of(owner).get("Attributes", ""))
    return {name: meaning for names, meaning in items for name in names}


def link(label: str, heading: str) -> str:
    anchor = heading.lower().replace(".", "").replace(" ", "-")
    return f"[{label}](#{anchor})"


def quoted(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def wrapped(text: str) -> str:
    return textwrap.fill(text, WIDTH, break_on_hyphens=False, break_long_words=False)


def code(text: str, language: str = "text") -> str:
    return f"```{language}\n{text}\n```"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
