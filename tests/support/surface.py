"""Lists what programs can use: public names with their parameters, and each command's flags."""

import argparse
import contextlib
import inspect
import tempfile
from pathlib import Path
from unittest import mock

import kotok
import kotok.cli

MODULES = ("hangul", "normalizers", "pre_tokenizers", "models", "learners")
# These belong to PyTorch's base class, which is absent where PyTorch is not installed.
OF_PYTORCH = ("forward", "extra_repr")


def exported():
    """Return everything that an `__all__` lists, and MorphemeEmbedding, by its full name."""
    modules = [kotok, *(getattr(kotok, name) for name in MODULES)]
    return {"kotok.MorphemeEmbedding": kotok.MorphemeEmbedding} | {
        f"{module.__name__}.{name}": getattr(module, name)
        for module in modules
        for name in module.__all__
    }


def exported_callables():
    return {name: value for name, value in exported().items() if callable(value)}


def returned_objects():
    """Return one of each kind of object that kotok hands to its callers."""
    text = "학교에 간다"
    tokenizer = kotok.load("mecab+bpe-8k")
    batch = tokenizer.model_input([text], offsets=True)
    labels = batch.bio_labels([[(0, 1, "LC")]], ["O", "B-LC", "I-LC"], on_misfit="adjust")
    with tempfile.TemporaryDirectory() as folder:
        shards = kotok.pack([text], tokenizer, folder)
        Path(folder, "tok.vocab").write_text("[UNK]\n가\n", encoding="utf-8")
        foreign = kotok.load(folder)
    analyzers = {
        f"analyzer {stage.name}": stage.analyzer
        for stage in kotok.pre_tokenizers.BY_NAME.values()
        if hasattr(stage, "analyzer")
    }
    learner = kotok.learners.BpeLearner(400)
    return {
        "tokenizer": tokenizer,
        "foreign tokenizer": foreign,
        "encoding": tokenizer.align(text),
        "flat encoding": tokenizer.align_flat([text]),
        "agreement": tokenizer.agreement([text], tokenizer),
        "text chunk": tokenizer.chunk(text, 8)[0],
        "decode stream": tokenizer.decode_stream(),
        "model input": batch,
        "bio labels": labels,
        "misfit": labels.misfits[0],
        "answer labels": batch.answer_labels([None]),
        "shards": shards,
        "windows": shards.windows(1),
        "corpus": kotok.Corpus([text]),
        "pipeline": kotok.Pipeline([], kotok.pre_tokenizers.Eojeol(), learner),
        "learner": learner,
        "model": learner.learn({"low": 2}),
        "layout": kotok.learners.Constraints().layout,
        "term": kotok.propose_terms(["메트포르민을 먹는다", "메트포르민의 효과"] * 3)[0],
        "morpheme": kotok.analyzer().morphemes(text)[0],
        **analyzers,
    }


def public_members(owner):
    """Yield the public members of a class or an object, without those of Python's own classes."""
    kind = owner if inspect.isclass(owner) else type(owner)
    foreign_bases = [base for base in kind.__mro__ if not base.__module__.startswith("kotok")]
    for name in dir(owner):
        if name in OF_PYTORCH:
            continue
        if not name.startswith("_") and not any(hasattr(base, name) for base in foreign_bases):
            yield name, inspect.getattr_static(owner, name)


def public_objects():
    """Return every public module, function, class, method and attribute, by its name."""
    objects = exported()
    classes = {name: value for name, value in objects.items() if inspect.isclass(value)}
    returned = {f"<{label}>": value for label, value in returned_objects().items()}
    for owner_name, owner in (classes | returned).items():
        for name, member in public_members(owner):
            objects[f"{owner_name}.{name}"] = getattr(member, "__func__", member)
    return objects


def public_names():
    """Return each name's parameters as [name, kind, default], or None if it cannot be called."""
    return {name: parameters_of(value) for name, value in public_objects().items()}


def parameters_of(value):
    is_class = inspect.isclass(value) and not issubclass(value, BaseException)
    if not (is_class or inspect.isfunction(value)):
        return None
    if is_class and value is kotok.Tokenizer:  # it refuses to be made directly
        return None
    return [
        [one.name, one.kind.name, None if one.default is one.empty else default_of(one)]
        for one in inspect.signature(value).parameters.values()
    ]


def default_of(parameter):
    is_plain = isinstance(parameter.default, str | int | float | tuple | None)
    return repr(parameter.default) if is_plain else "an object"


def command_flags():
    """Return how each argument of each command is parsed."""
    (commands,) = [one for one in main_parser()._actions if isinstance(one.choices, dict)]
    flags = {}
    for command, parser in commands.choices.items():
        positionals = [one for one in parser._actions if not one.option_strings]
        for number, action in enumerate(positionals, 1):
            flags[f"kotok {command} argument {number}"] = parsing_of(action)
        for action in parser._actions:
            for flag in action.option_strings:
                flags[f"kotok {command} {flag}"] = parsing_of(action)
    return flags


def main_parser():
    with mock.patch.object(argparse.ArgumentParser, "parse_args", autospec=True) as parse:
        parse.side_effect = SystemExit
        with contextlib.suppress(SystemExit):
            kotok.cli.main([])
    return parse.call_args.args[0]


def parsing_of(action):
    return {
        "action": type(action).__name__,
        "nargs": action.nargs,
        "type": getattr(action.type, "__name__", "str"),
        "default": str(action.default),
        "required": action.required,
        "choices": list(action.choices or ()),
    }
