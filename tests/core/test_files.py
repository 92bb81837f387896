"""Saving and loading."""

import errno
import json
import os
from pathlib import Path

import pytest
from conftest import trained
from hypothesis import given
from hypothesis import strategies as st

import kotok
from kotok import KotokError
from kotok.own_tokenizer import from_bytes, to_bytes

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, modes and devices")


def test_the_file_describes_itself(small, saved_bytes):
    document = json.loads(saved_bytes(small))
    assert (document["format"], document["version"], document["chunk_chars"]) == ("kotok", 2, 2048)
    assert document["normalizer"] == {"type": "nfc"}
    assert document["pre_tokenizer"]["fingerprint"].startswith("crc32:")
    assert document["user_words"] == []
    assert len(document["model"]["pieces"]) == 700 - 7 - 256


@pytest.mark.parametrize("strategy", ["mecab+bpe-700", "none+eojeol+unigram-680"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_loads_whole(strategy, encoding, tmp_path, saved_bytes):
    original = saved_bytes(trained(strategy))
    path = tmp_path / "한글 이름.json"
    path.write_bytes(original.decode().replace("\n", "\r\n").encode(encoding))
    assert saved_bytes(kotok.load(path)) == original


def test_an_unknown_name_lists_the_nearest():
    with pytest.raises(KotokError, match=r"nearest names: mecab\+bpe-32k"):
        kotok.load("mecab-bpe-32K")


def test_a_shipped_name_wins_over_a_file(small, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    small.save("mecab+bpe-32k")
    assert kotok.load("mecab+bpe-32k").vocab_size == 32_000
    assert kotok.load("./mecab+bpe-32k").vocab_size == 700
    assert kotok.load(Path("mecab+bpe-32k")).vocab_size == 700


def test_what_is_no_file_is_refused(tmp_path):
    with pytest.raises(KotokError, match=r"missing\.json' is neither .* nor a file.*kotok train"):
        kotok.load(tmp_path / "missing.json")
    with pytest.raises(KotokError, match="give the path of a readable tokenizer file"):
        kotok.load(tmp_path)
    with pytest.raises(KotokError, match="takes a name or a path"):
        kotok.load(None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda data: data[: len(data) // 2], "cut short.*give a whole file"),
        (lambda data: b"", "cut short"),
        (lambda data: b"\x80\x04\x95", "not JSON"),
        (lambda data: b"[" * 200_000, "not JSON"),
        (lambda data: b'{"version": "1.0", "model": {}}', "not a kotok tokenizer"),
        (lambda data: b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ],
)
def test_a_broken_file_gets_cause_and_cure(small, saved_bytes, tmp_path, content, message):
    (tmp_path / "bad.json").write_bytes(content(saved_bytes(small)))
    with pytest.raises(KotokError, match=f"cannot load .*bad.json: .*{message}"):
        kotok.load(tmp_path / "bad.json")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda file: file.update(version=3), "format version 3.*upgrade kotok"),
        (lambda file: file.update(chunk_chars=10), "chunk_chars=10; upgrade"),
        (lambda file: file.update(user_words=["한국은행장"]), "a user word is not"),
        (lambda file: file.update(spaces="drop"), "spaces='drop'; upgrade"),
        (lambda file: file.update(spaces="token"), "now gets other ids"),
        (lambda file: file.update(byte_fallback=False), "'unknown_token' is missing"),
        (lambda file: file.update(new_rule=1), "new_rule.*upgrade"),
        (lambda file: file["model"].update(type="future"), "no model 'future'; upgrade"),
        (lambda file: file["normalizer"].update(option=1), r"settings \['option'\]; upgrade"),
        (lambda file: file["pre_tokenizer"].update(option=1), "settings .*; upgrade"),
        (lambda file: file["model"]["pieces"].reverse(), "do not match their checksum"),
        (
            lambda file: file["pre_tokenizer"].update(fingerprint="x"),
            "dictionary.*ids would differ",
        ),
        (lambda file: file["normalizer"].update(type="none"), "now gets other ids"),
        (lambda file: file["model"]["pieces"].append(" "), "repeated"),
        (lambda file: file["special_tokens"].append("가"), "two ids have the same piece"),
        (lambda file: file["model"]["pieces"].append("\ud800"), "lone surrogate"),
        (lambda file: file.pop("special_tokens"), "'special_tokens' is missing"),
    ],
)
def test_a_file_that_would_give_other_ids_is_refused(small, saved_bytes, edit, message):
    document = json.loads(saved_bytes(small))
    edit(document)
    with pytest.raises(KotokError, match=message):
        from_bytes(json.dumps(document).encode(), "it")


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


@pytest.mark.parametrize("strategy", ["mecab+unigram-680", "repeats+jamo+regex+bbpe-400"])
@given(data=st.data(), value=json_values)
def test_a_wrong_value_anywhere_is_refused_or_harmless(strategy, data, value):
    document = json.loads(to_bytes(trained(strategy)))
    holder, key = document, data.draw(st.sampled_from(list(document)))
    while isinstance(holder[key], dict | list) and holder[key] and data.draw(st.booleans()):
        holder = holder[key]
        key = data.draw(
            st.sampled_from(list(holder) if type(holder) is dict else range(len(holder)))
        )
    holder[key] = value
    try:
        tok = from_bytes(json.dumps(document).encode(), "it")
    except KotokError as error:
        assert str(error).startswith("cannot load it: ")
    else:
        assert tok.decode(tok.encode("학교에  🍜")) == "학교에  🍜"


def test_a_failed_save_leaves_the_old_file_and_no_other(small, tmp_path, monkeypatch):
    def disk_is_full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "tok.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", disk_is_full)
    with pytest.raises(KotokError, match="no space left on device; free some space"):
        small.save(path)
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_saving_to_a_wrong_place(small, tmp_path):
    with pytest.raises(KotokError, match="is a folder; give a file name"):
        small.save(tmp_path)
    with pytest.raises(KotokError, match=r"no folder .*; create it"):
        small.save(tmp_path / "missing" / "tok.json")


@posix_only
def test_saving_keeps_links_and_permissions(small, tmp_path):
    target, link = tmp_path / "tok.json", tmp_path / "latest.json"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    small.save(link)
    assert link.is_symlink()
    assert target.stat().st_mode & 0o777 == 0o640
    assert kotok.load(target).vocab_size == 700
