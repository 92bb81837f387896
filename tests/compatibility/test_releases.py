"""What a release offered and stored still works. scripts/freeze_release.sh wrote the fixtures."""

import json
from pathlib import Path

import opening
import pytest
import surface
from conftest import JAVA_TAGGERS, marks_for

RELEASES_FOLDER = Path(__file__).parents[1] / "data" / "releases"
RELEASES = sorted(folder.name for folder in RELEASES_FOLDER.iterdir())

# Public names, parameters and flags that no release has yet. Freezing a release empties this.
TABLE_OPTIONS = ("header", "delimiter", "quoting")
TABLE_FLAGS = ("--header", "--no-header", "--delimiter", "--quoting", "--no-quoting")
READING_COMMANDS = ("train", "extend", "terms", "count", "encode", "pack", "export", "compare")
INSPECT_FLAGS = ("--column", "--format", "--encoding", "--skip-bad", "--weight", "--sample")
UNRELEASED = {
    *(f"kotok.Corpus({name})" for name in TABLE_OPTIONS),
    *(f"kotok.Corpus.{name}" for name in TABLE_OPTIONS),
    *(f"<corpus>.{name}" for name in TABLE_OPTIONS),
    *(f"kotok {command} {flag}" for command in READING_COMMANDS for flag in TABLE_FLAGS),
    *(f"kotok inspect {flag}" for flag in (*TABLE_FLAGS, *INSPECT_FLAGS)),
    *(
        f"kotok inspect {flag}"
        for flag in ("argument 1", "--dedup", "-q", "--quiet", "-h", "--help")
    ),
}
UNRELEASED |= {  # as in KoNLPy
    *(f"<analyzer {name}>.tagset" for name in ("mecab", "mecab-nouns", *JAVA_TAGGERS)),
    *(f"<analyzer okt>.normalize{part}" for part in ("", "(self)", "(text)")),
    *(f"<analyzer hannanum>.analyze{part}" for part in ("", "(self)", "(text)")),
}
UNRELEASED |= {  # for serving
    *("kotok.Tokenizer.export(trim_offsets)", "kotok export --trim-offsets"),
    *("<tokenizer>.export(trim_offsets)", "<foreign tokenizer>.export(trim_offsets)"),
    *("kotok.extend(phrases)", "kotok extend --phrases"),
    *("kotok extend --pattern", "kotok compare --pattern"),
}
_STAGE_MEMBERS = (
    *("", ".name", ".word", ".settings", ".settings(self)"),
    *(".from_settings", ".from_settings(cls)", ".from_settings(settings)"),
)
UNRELEASED |= {
    f"kotok.pre_tokenizers.{stage}{member}"
    for stage in ("Gpt", "GptPhrases")
    for member in (
        *_STAGE_MEMBERS,
        *(".cuts", ".cuts(self)", ".cuts(chunk)", ".needs_analyzer", ".pattern"),
    )
}
UNRELEASED |= {
    f"kotok.models.MorphBpe{member}"
    for member in (
        *_STAGE_MEMBERS,
        *("(pieces)", ".learned_pieces", ".over_bytes", ".piece_bytes", ".piece_bytes(self)"),
        *(".segment", ".segment(self)", ".segment(unit)"),
    )
}
UNRELEASED |= {
    f"kotok.learners.MorphBpeLearner{member}"
    for member in (
        *("", "(vocab_size)", "(min_count)", "(penalty)", ".MARK", ".name"),
        *(".learn", ".learn(self)", ".learn(unit_counts)", ".learn(constraints)"),
        *(".settings", ".settings(self)"),
    )
}


def frozen(release, name):
    return json.loads((RELEASES_FOLDER / release / f"{name}.json").read_bytes())


def stored_cases():
    for release in RELEASES:
        for path, expected in frozen(release, "expected").items():
            marks = marks_for(Path(path).stem.partition("-")[2])
            yield pytest.param(release, path, expected, marks=marks, id=f"{release}/{path}")


@pytest.fixture(scope="module")
def names():
    return surface.public_names()


@pytest.mark.parametrize(("release", "path", "expected"), list(stored_cases()))
def test_what_was_stored_gives_the_results_that_it_gave(release, path, expected, monkeypatch):
    monkeypatch.chdir(RELEASES_FOLDER / release)
    assert opening.describe(path) == expected


@pytest.mark.parametrize("release", RELEASES)
def test_every_released_call_still_binds(release, names):
    for name, old in frozen(release, "names").items():
        assert name in names
        if old is None:
            continue
        new = names[name]
        positional = [one for one in old if one[1].startswith("POSITIONAL")]
        assert new[: len(positional)] == positional, name
        # A parameter that was keyword-only may now be positional too.
        kept = [one if one in new else [one[0], "POSITIONAL_OR_KEYWORD", one[2]] for one in old]
        assert [one for one in kept if one not in new] == [], name
        added = [one for one in new if one not in kept]
        assert [one for one in added if one[2] is None] == [], f"{name} needs more arguments"


@pytest.mark.parametrize("release", RELEASES)
def test_every_released_flag_is_parsed_as_it_was(release):
    flags = surface.command_flags()
    for flag, old in frozen(release, "flags").items():
        new = flags[flag]
        assert set(old["choices"]) <= set(new["choices"]), flag
        assert {**new, "choices": old["choices"]} == old, flag


def test_the_public_surface_grows_only_on_purpose(names):
    def entries(names, flags):
        parameters = [f"{name}({one[0]})" for name in names for one in names[name] or ()]
        return {*names, *parameters, *flags}

    added = entries(names, surface.command_flags())
    for release in RELEASES:
        added -= entries(frozen(release, "names"), frozen(release, "flags"))
    assert added == UNRELEASED
