"""`kotok.pack` on a real Ray. All tests share one cluster, which listens on loopback only."""

import json
import os
import signal
import sys
import time

import pytest
from conftest import SAMPLE, python, trained
from other_tokenizers import OTHERS

import kotok
from kotok import KotokError
from kotok._util.workers.ray_cluster import ray_workers
from kotok.packing import encoding, pack, writer

pytestmark = pytest.mark.optional
on_posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals")

OPTIONS = {"eos": "[EOS]", "shard_tokens": 300}


@pytest.fixture(scope="module", autouse=True)
def address():
    """While this connection is open, `ray="local"` uses it."""
    import ray

    with ray_workers(len, "local", 2):
        yield ray.get_runtime_context().gcs_address


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setattr(pack, "_BATCH_CHARS", 100)
    monkeypatch.setattr(encoding, "_RAY_TASK_BYTES", 500)
    monkeypatch.setattr(writer, "_SAVE_SECONDS", 0)


@pytest.fixture
def many(sample_lines):
    return [f"{number} {line}" for number in range(3) for line in sample_lines]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def run_in_workers(monkeypatch, action):
    """Call `action` with the texts of each task, before they are encoded."""
    encode = encoding.encode_documents

    def act_and_encode(tokenizer, settings, texts):
        action(texts)
        return encode(tokenizer, settings, texts)

    monkeypatch.setattr(encoding, "encode_documents", act_and_encode)


@pytest.mark.parametrize("name", ["mecab+bpe-32k", "gpt+morphbpe-64k", "regex+bpe-650", *OTHERS])
def test_any_tokenizer_gives_the_same_bytes(tmp_path, sample_lines, name):
    tok = OTHERS[name]() if name in OTHERS else trained(name)
    texts = [*sample_lines, "\0", "\ufeff줄\r\n바꿈 ÿ 🍜", "\u1112\u1161\u11ab"]
    kotok.pack(texts, tok, tmp_path / "here", shard_tokens=300, threads=1)
    kotok.pack(texts, tok, tmp_path / "ray", shard_tokens=300, ray="local")
    assert contents(tmp_path / "ray") == contents(tmp_path / "here")


@pytest.mark.parametrize(
    "options",
    [
        "--bos [BOS] --eos [EOS] --shard-tokens 1000",
        "--weight c/b.jsonl=3 --shard-tokens 2000",
        "--join paragraph --dedup --sample 0.8",
        "--join file --skip-bad --encoding utf-8 --threads 1",
    ],
)
def test_the_command_gives_the_same_bytes(
    command, write, tmp_path, small, many, monkeypatch, options
):
    monkeypatch.chdir(tmp_path)
    write("c/a.txt", "\n\n".join(many[:25] * 2))
    write("c/b.jsonl", "\n".join(json.dumps({"text": text}) for text in many[25:35]))
    write("c/c.txt", "\n".join(many[35:60]))
    small.save("tok.json")
    arguments = ["pack", "c", "-t", "tok.json", *options.split()]
    assert command(*arguments, "-o", "here")[0] == 0
    assert command(*arguments, "-o", "ray", "--ray", "local")[0] == 0
    assert contents(tmp_path / "ray") == contents(tmp_path / "here")


@on_posix
def test_a_worker_that_is_killed_halfway_changes_no_byte(
    tmp_path, small, many, monkeypatch, capsys
):
    kotok.pack(many, small, tmp_path / "here", **OPTIONS)
    killed = tmp_path / "killed"

    def die_once(texts):
        if many[len(many) // 2] in texts and not killed.exists():
            killed.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)

    run_in_workers(monkeypatch, die_once)
    kotok.pack(many, small, tmp_path / "ray", ray="local", **OPTIONS)
    assert int(killed.read_text()) != os.getpid()
    assert contents(tmp_path / "ray") == contents(tmp_path / "here")
    # Ray's notice comes from another thread. It must not land among a command's output.
    deadline = time.monotonic() + 60
    while not any(printed := capsys.readouterr()) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert (printed.out, "raylet" in printed.err) == ("", True)


def test_after_an_error_in_a_worker_the_run_resumes(tmp_path, small, many, monkeypatch):
    def fail(texts):
        if many[-1] in texts:
            raise MemoryError("no room")

    with monkeypatch.context() as patch:
        run_in_workers(patch, fail)
        with pytest.raises(KotokError, match=r"Ray could not finish a batch \(no room\)"):
            kotok.pack(many, small, tmp_path / "ray", ray="local", **OPTIONS)
    assert json.loads((tmp_path / "ray/unfinished.json").read_text())["documents"] > 0
    kotok.pack(many, small, tmp_path / "ray", ray="local", **OPTIONS)
    kotok.pack(many, small, tmp_path / "here", **OPTIONS)
    assert contents(tmp_path / "ray") == contents(tmp_path / "here")


@on_posix
@pytest.mark.parametrize(("starts_on_ray", "resumes_on_ray"), [(True, False), (False, True)])
def test_a_killed_run_resumes_with_or_without_ray(
    tmp_path, small, address, starts_on_ray, resumes_on_ray
):
    small.save(tmp_path / "tok.json")
    arguments = ["pack", str(SAMPLE), "-t", "tok.json", "-o", "out"]
    result = python(
        f"""
        import os, kotok.cli
        from kotok.packing import encoding, pack, writer
        pack._BATCH_CHARS, encoding._RAY_TASK_BYTES, writer._SAVE_SECONDS = 100, 500, 0
        append, calls = writer.ShardWriter._append, iter(range(2))
        def dying(self, documents):
            append(self, documents)
            self._sync()
            if next(calls, None) is None:
                os.kill(os.getpid(), 9)
        writer.ShardWriter._append = dying
        kotok.cli.main({[*arguments, "--ray", address] if starts_on_ray else arguments})
        """,
        cwd=tmp_path,
    )
    assert result.returncode == -signal.SIGKILL
    assert json.loads((tmp_path / "out/unfinished.json").read_text())["documents"] > 0
    kotok.pack(SAMPLE, small, tmp_path / "out", ray=address if resumes_on_ray else None)
    kotok.pack(SAMPLE, small, tmp_path / "whole")
    assert contents(tmp_path / "out") == contents(tmp_path / "whole")


def test_reading_stays_a_few_tasks_ahead_of_writing(tmp_path, small, monkeypatch):
    monkeypatch.setattr(encoding, "_RAY_TASK_BYTES", 20_000)
    read, leads, add = [], [], writer.ShardWriter.add

    def texts():
        for number in range(30):
            read.append(number)
            yield "비가 온다 " * 2000  # each is a task

    def add_and_record(self, tag, documents):
        leads.append(len(read) - tag[1].texts)
        add(self, tag, documents)

    monkeypatch.setattr(writer.ShardWriter, "add", add_and_record)
    assert len(kotok.pack(texts(), small, tmp_path, ray="local")) == len(leads) == 30
    assert 4 <= max(leads) <= 10


def test_a_wrong_corpus_leaves_the_folder_as_it_is(tmp_path, small):
    with pytest.raises(KotokError, match="corpus is empty"):
        kotok.pack([" "], small, tmp_path, ray="local")
    assert contents(tmp_path) == {}
