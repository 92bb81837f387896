"""`kotok.pack`: the files that it writes, resuming, and the folders that it refuses."""

import hashlib
import json
import os
import shutil
import sys

import numpy as np
import pytest
from conftest import FULL_DISK, SAMPLE, python, trained
from other_tokenizers import OTHERS

import kotok
from kotok import KotokError
from kotok.packing import encoding, pack, writer
from kotok.tokenizer import codec_of

on_posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs a limit on file sizes")
OPTIONS = {"eos": "[EOS]", "shard_tokens": 300}


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setattr(pack, "_BATCH_CHARS", 100)
    monkeypatch.setattr(writer, "_SAVE_SECONDS", 0)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def interrupt_after(texts, count):
    yield from texts[:count]
    raise KeyboardInterrupt


@pytest.fixture
def many(sample_lines):
    return [f"{number} {line[:20]}" for number in range(15) for line in sample_lines]


@pytest.fixture
def unfinished(tmp_path, small, many, monkeypatch):
    monkeypatch.setattr(pack, "_BATCH_CHARS", 500)
    with pytest.raises(KeyboardInterrupt):
        kotok.pack(interrupt_after(many, 550), small, tmp_path / "out", threads=1, **OPTIONS)
    return tmp_path / "out"


def test_the_files_are_as_documented(tmp_path, small, sample_lines):
    shards = kotok.pack(SAMPLE, small, tmp_path, bos="[BOS]", **OPTIONS)
    expected = small.encode_batch(sample_lines, bos="[BOS]", eos="[EOS]")
    assert [document.tolist() for document in shards] == expected
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert (manifest["format"], manifest["version"]) == ("kotok-shards", 1)
    assert (manifest["tokens"], manifest["documents"]) == (sum(map(len, expected)), len(expected))
    documents = []
    for number, shard in enumerate(manifest["shards"]):
        ids = np.fromfile(tmp_path / f"shard-{number:05}.ids", "<u2")
        ends = np.fromfile(tmp_path / f"shard-{number:05}.ends", "<u8")
        assert shard["ids_sha256"] == hashlib.sha256(ids).hexdigest()
        assert shard["ends_sha256"] == hashlib.sha256(ends).hexdigest()
        assert shard == manifest["shards"][-1] or ends[-2] < 300 <= ends[-1]
        documents += [part.tolist() for part in np.split(ids, ends[:-1].tolist())]
    assert documents == expected
    assert len(manifest["shards"]) > 2


@pytest.mark.parametrize("name", ["own", "byte_level"])
def test_threads_and_processes_give_the_same_bytes(tmp_path, small, name):
    tok = small if name == "own" else OTHERS[name]()
    for threads in (1, 2):
        kotok.pack(SAMPLE, tok, tmp_path / str(threads), shard_tokens=300, threads=threads)
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


def test_large_ids_and_documents_without_ids(tmp_path):
    tok = trained("eojeol+bpe-66700", reserved=66_000)
    assert kotok.pack(["비가 온다"], tok, tmp_path / "wide")[0].tolist() == tok.encode("비가 온다")
    shards = kotok.pack(["\0", "비", "\0"], OTHERS["bert_style"](), tmp_path / "e", shard_tokens=1)
    assert list(map(len, shards)) == [0, 2, 0]


def test_the_command_takes_the_readers_options(command, write, tmp_path, shipped):
    write("c/a.txt", "첫 줄\r\n둘째 줄\r\n\r\n \r\n셋째 줄\r\n\r\n셋째  줄")
    write("c/b.jsonl", json.dumps({"text": "한 줄\n\n두 줄"}))

    def packed(out, *options):
        arguments = ("-t", "mecab+bpe-32k", "-o", tmp_path / out, *options)
        assert command("pack", tmp_path / "c", *arguments)[0] == 0
        return list(map(shipped.decode, kotok.Shards(tmp_path / out, tokenizer=shipped)))

    lines = ["첫 줄", "둘째 줄", "셋째 줄", "셋째  줄", "한 줄\n\n두 줄"]
    assert packed("lines") == lines
    assert packed("paragraphs", "--join", "paragraph", "--dedup") == [
        "첫 줄\n둘째 줄",
        *lines[2::2],
    ]
    assert packed("files", "--join", "file")[0] == "첫 줄\n둘째 줄\n\n \n셋째 줄\n\n셋째  줄"
    assert packed("weights", "--weight", f"{tmp_path}/c/a.txt=2") == lines[:4] + lines


def test_a_stopped_run_resumes(unfinished, tmp_path, small, many, monkeypatch):
    with pytest.raises(KotokError, match="is not finished"):
        kotok.Shards(unfinished)
    kotok.pack(many, small, tmp_path / "whole", **OPTIONS)
    # As if it had been killed between two saves of the manifest.
    with max(unfinished.glob("*.ids")).open("ab") as last:
        last.write(b"torn")
    (unfinished / "shard-00999.ids").write_bytes(b"later")
    encoded, encode = [], encoding.encode_documents

    def encode_and_record(tokenizer, settings, texts):
        encoded.extend(texts)
        return encode(tokenizer, settings, texts)

    monkeypatch.setattr(encoding, "encode_documents", encode_and_record)
    for _ in range(2):
        kotok.pack(many, small, unfinished, **OPTIONS)
        assert contents(unfinished) == contents(tmp_path / "whole")
        assert 0 < len(encoded) < len(many) / 2


@pytest.mark.parametrize("accident", ["kill", pytest.param("full disk", marks=on_posix)])
def test_a_run_survives(accident, tmp_path, small):
    small.save(tmp_path / "tok.json")
    start = {
        "kill": """
        add, calls = writer.ShardWriter._append, iter(range(6))
        def dying(self, documents):
            add(self, documents)
            self._sync()
            if next(calls, None) is None:
                os.kill(os.getpid(), 9)
        writer.ShardWriter._append = dying
        """,
        "full disk": "import resource; " + FULL_DISK.format(1001),
    }
    result = python(
        f"""
        import os, sys, kotok.cli
        from kotok.packing import pack, writer
        pack._BATCH_CHARS, writer._SAVE_SECONDS = 100, 0
        {start[accident]}
        sys.exit(kotok.cli.main(["pack", {str(SAMPLE)!r}, "-t", "tok.json", "-o", "out"]))
        """,
        cwd=tmp_path,
    )
    if accident == "kill":
        assert abs(result.returncode) == 9
    else:
        assert "run the same again" in result.stderr
        assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert json.loads((tmp_path / "out/unfinished.json").read_text())["documents"] > 0
    for name in ("out", "whole"):
        kotok.pack(SAMPLE, small, tmp_path / name)
    assert contents(tmp_path / "out") == contents(tmp_path / "whole")


@pytest.mark.parametrize("is_finished", [False, True])
def test_a_change_is_noticed_and_nothing_is_touched(unfinished, small, many, is_finished):
    if is_finished:
        kotok.pack(many, small, unfinished, **OPTIONS)
    before = contents(unfinished)
    changes = [
        (["x", *many[1:]], small, {}, "from other text"),
        (many[:10], small, {}, "from other text"),
        (kotok.Corpus(many, weight=2), small, {}, "other reading options"),
        (many, trained("eojeol+bpe-700"), {}, r"another tokenizer \(mecab\+bpe-700\)"),
        (many, small, {"eos": None}, "another eos"),
        (many, small, {"shard_tokens": 5}, "another shard_tokens"),
    ]
    if is_finished:
        changes.append(([*many, "더"], small, {}, "from other text"))
    for corpus, tok, options, message in changes:
        with pytest.raises(KotokError, match=message):
            kotok.pack(corpus, tok, unfinished, **OPTIONS | options)
    assert contents(unfinished) == before


def test_a_damaged_shard_is_not_built_upon(unfinished, small, many):
    path = unfinished / "shard-00000.ids"
    path.write_bytes(path.read_bytes()[::-1])
    with pytest.raises(KotokError, match="does not match its checksum"):
        kotok.pack(many, small, unfinished, **OPTIONS)


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("shard-00001.ids", lambda data: data[:-2], "bytes, not"),
        ("shard-00001.ids", lambda data: data[::-1], "checksum"),
        ("shard-00000.ends", lambda data: data[::-1], "checksum"),
        ("shard-00002.ends", None, "is missing"),
        ("manifest.json", None, "has no manifest.json"),
        ("manifest.json", lambda data: data[:-40], "edited or cut short"),
        ("manifest.json", lambda data: data.replace(b'"tokens": ', b'"tokens": 1', 1), "edited"),
        ("manifest.json", lambda data: data.replace(b'"version": 1', b'"version": 2'), "upgrade"),
    ],
)
def test_a_damaged_folder_does_not_open(tmp_path, small, name, damage, message):
    kotok.pack(SAMPLE, small, tmp_path, **OPTIONS)
    path = tmp_path / name
    if damage:
        path.write_bytes(damage(path.read_bytes()))
    else:
        path.unlink()
    with pytest.raises(KotokError, match=message):
        kotok.Shards(tmp_path)


def test_a_folder_knows_its_tokenizer(tmp_path, small, shipped):
    kotok.pack(SAMPLE, small, tmp_path / "out")
    small.save(tmp_path / "copy.json")
    shutil.move(tmp_path / "out", tmp_path / "moved")
    copy = kotok.load(tmp_path / "copy.json")
    assert kotok.Shards(tmp_path / "moved", tokenizer=copy).vocab_size == 700
    with pytest.raises(KotokError, match="another tokenizer"):
        kotok.Shards(tmp_path / "moved", tokenizer=shipped)


def test_another_librarys_tokenizer_is_known_under_any_name(tmp_path):
    tok = OTHERS["byte_level"]()
    kotok.pack(SAMPLE, tok, tmp_path / "out")
    codec_of(tok).backend.save(str(tmp_path / "renamed.json"), pretty=True)
    assert kotok.Shards(tmp_path / "out", tokenizer=kotok.load(tmp_path / "renamed.json")).tokens
    for name in OTHERS.keys() - {"byte_level"}:
        with pytest.raises(KotokError, match="another tokenizer"):
            kotok.Shards(tmp_path / "out", tokenizer=OTHERS[name]())


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json", "shard-00000.ids"])
def test_a_folder_with_other_files_is_left_alone(tmp_path, small, write, name):
    write(name, '{"format": "other"}')
    with pytest.raises(KotokError, match="is left alone"):
        kotok.pack(SAMPLE, small, tmp_path)
    assert contents(tmp_path) == {name: b'{"format": "other"}'}


def test_two_runs_do_not_share_a_folder(tmp_path, small):
    def texts():
        yield from ["비가 온다"] * 5
        with pytest.raises(KotokError, match="another run is packing"):
            kotok.pack(["눈"], small, tmp_path)

    assert len(kotok.pack(texts(), small, tmp_path)) == 5


@pytest.mark.parametrize(
    "corpus", ["c", "c --weight c=2", "c --sample 0.9", "c --sample c/a.txt=0.9", "c*"]
)
def test_no_output_goes_into_the_corpus(command, write, tmp_path, monkeypatch, corpus):
    write("c/a.txt", "비가 온다")
    monkeypatch.chdir(tmp_path)
    for line in (
        f"count {corpus} -s mecab --checkpoint c/ck -o a.counts",
        f"count {corpus} -s mecab -o c/a.counts",
        f"pack {corpus} -t jamo-500 -o c/shards",
    ):
        status, _, message = command(*line.split())
        assert (status, "the next run would read it" in message) == (1, True)
    assert os.listdir("c") == ["a.txt"]


def test_mistakes_are_named(tmp_path, small, write):
    with pytest.raises(KotokError, match="corpus is empty"):
        kotok.pack([" "], small, tmp_path)
    with pytest.raises(KotokError, match="not a special token"):
        kotok.pack(SAMPLE, small, tmp_path, eos="</s>")
    with pytest.raises(KotokError, match=r"what kotok\.load returns"):
        kotok.pack(SAMPLE, "mecab+bpe-32k", tmp_path)
    with pytest.raises(KotokError, match="ray is True; give 'local'"):
        kotok.pack(SAMPLE, small, tmp_path, ray=True)
    with pytest.raises(KotokError, match="cannot make the folder"):
        kotok.pack(SAMPLE, small, write("file", "비"))
    with pytest.raises(KotokError, match="no kotok manifest, so it is left alone"):
        kotok.pack(tmp_path / "file", small, tmp_path)
