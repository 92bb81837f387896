"""What a release offered and stored still works. scripts/freeze_release.sh wrote the fixtures."""

import json
import shutil
from pathlib import Path

import opening
import pytest
import surface
from conftest import marks_for

import kotok

RELEASES_FOLDER = Path(__file__).parents[1] / "data" / "releases"
RELEASES = sorted(folder.name for folder in RELEASES_FOLDER.iterdir())

# Public names, parameters and flags that no release has yet. Freezing a release empties the file.
UNRELEASED = set(Path(__file__).with_name("unreleased.txt").read_text("utf-8").splitlines())

# Work that is now done again, because the release's result was wrong: its MeCab-ko let ㆍ and loose
# jamo swallow nouns. The tokenizer that is trained again has another file. It also stops short of
# its size, where the release learned a string seen once, so its scores change too.
CORRECTED = {
    ("999faf3", "checkpoints/mecab"): {"nothing was counted again": False},
    ("999faf3", "comparisons/small"): {
        "nothing was done again": False,
        "figures that changed": ["mecab+bpe-550"],
    },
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


# The release filled its sizes with strings that its small corpus has only once.
@pytest.mark.filterwarnings("ignore:the corpus is too small")
@pytest.mark.parametrize(("release", "path", "expected"), list(stored_cases()))
def test_what_was_stored_gives_the_results_that_it_gave(release, path, expected, monkeypatch):
    monkeypatch.chdir(RELEASES_FOLDER / release)
    if (release, path) in CORRECTED:
        expected = expected | CORRECTED[release, path]
    described = opening.describe(path)
    if changed := isinstance(described, dict) and described.get("figures that changed"):
        described["figures that changed"] = sorted({key.partition(",")[0] for key in changed})
    assert described == expected


def test_the_first_releases_checkpoint_resumes_under_its_own_rules(tmp_path):
    stored = RELEASES_FOLDER / "999faf3"
    copy = shutil.copytree(stored / "checkpoints" / "mecab", tmp_path / "checkpoint")
    before = opening.contents(copy)
    kotok.extend("mecab+bpe-8k", stored / "corpus.txt", 1, checkpoint=copy, progress=False)
    assert opening.contents(copy) == before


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


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize(("name", "folder"), [("plain", "plain"), ("bpe", "runs-kotok")])
def test_a_program_may_export_again_into_the_folder_that_it_wrote(release, name, folder, tmp_path):
    stored = RELEASES_FOLDER / release
    shutil.copytree(stored / "exports" / folder, tmp_path, dirs_exist_ok=True)
    chat = (tmp_path / "chat_template.jinja").read_text("utf-8")
    options = {"template": "[CLS] $A [SEP]", "chat_template": chat, "parse_special_tokens": True}
    kotok.load(stored / "tokenizers" / f"{name}.json").export(tmp_path, **options)
    with pytest.raises(kotok.KotokError, match="has another tokenizer"):
        kotok.load(stored / "tokenizers" / "shrunk.json").export(tmp_path, **options)


def test_the_public_surface_grows_only_on_purpose(names):
    def entries(names, flags):
        parameters = [f"{name}({one[0]})" for name in names for one in names[name] or ()]
        return {*names, *parameters, *flags}

    added = entries(names, surface.command_flags())
    for release in RELEASES:
        added -= entries(frozen(release, "names"), frozen(release, "flags"))
    assert added == UNRELEASED
