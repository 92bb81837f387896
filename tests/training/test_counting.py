"""Weights, saved counts, the memory cap, checkpoints, worker processes and Ctrl-C."""

import gzip
import json
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter

import psutil
import pytest
from conftest import SAMPLE, train_small

import kotok
from kotok import Corpus, KotokError, KotokWarning
from kotok._util.workers import local
from kotok.training.counting import resources, run, table
from kotok.training.counting.unit_counter import UnitCounter


@pytest.fixture
def small_batches(monkeypatch):
    for name in ("_NATIVE_BATCH_CHARS", "_PYTHON_BATCH_CHARS"):
        monkeypatch.setattr(run, name, 100)


def test_a_weight_counts_like_copies(sample_lines, saved_bytes, command, write, tmp_path):
    first, rest = sample_lines[:10] * 2, sample_lines[10:] * 2  # no string is seen once
    expected = saved_bytes(kotok.train(first * 3 + rest, "mecab+bpe-700"))
    weighted = [Corpus(first, weight=3), Corpus(rest)]
    assert saved_bytes(kotok.train(weighted, "mecab+bpe-700")) == expected

    write("in/law/a.txt", "\n".join(first))
    write("in/b.txt", "\n".join(rest))
    options = ["-s", "mecab+bpe-700", "-o", tmp_path / "t.json"]
    command("train", tmp_path / "in", "--weight", f"{tmp_path}/in/law=3", *options)
    assert (tmp_path / "t.json").read_bytes() == expected
    assert (
        "not in the corpus" in command("train", SAMPLE, "--weight", f"{tmp_path}/in=3", *options)[2]
    )


def test_merged_counts_give_what_the_text_gives(sample_lines, saved_bytes, tmp_path, monkeypatch):
    names = ["mecab+bpe-700", "jamo+mecab+unigram-500", "mecab-400"]
    options = {"user_words": ["동네 책방"], "spaces": "token"}
    expected = [saved_bytes(train_small(SAMPLE, name, **options)) for name in names]
    a, b, both, whole = (tmp_path / name for name in ("a", "b", "both", "whole"))
    for corpus, path in (
        (sample_lines[:9], a),
        (sample_lines[9:], b),
        ([a, b], both),
        (SAMPLE, whole),
    ):
        kotok.count(corpus, "mecab", path, user_words=options["user_words"])
    assert both.read_bytes() == whole.read_bytes()
    assert (
        saved_bytes(train_small([a, Corpus(sample_lines[9:])], names[0], **options)) == expected[0]
    )
    monkeypatch.delattr(UnitCounter, "__call__")
    assert [saved_bytes(train_small(both, name, **options)) for name in names] == expected


def test_the_counts_file_is_as_the_manual_says(command, write, tmp_path):
    assert (
        command("count", write("a.txt", "책을 책이\n"), "-s", "mecab", "-o", tmp_path / "c")[0] == 0
    )
    header, *rows = gzip.decompress((tmp_path / "c").read_bytes()).decode().splitlines()
    assert json.loads(header).keys() == {
        *("format", "version", "normalizer", "pre_tokenizer", "chunk_chars", "user_words")
    }
    assert rows == ["2\t 책", "1\t을", "1\t이", "end"]


def test_counts_that_do_not_fit_are_refused(tmp_path):
    kotok.count(SAMPLE, "mecab", path := tmp_path / "c")
    with pytest.raises(KotokError, match="counted with other settings, pre_tokenizer"):
        kotok.train(path, "eojeol+bpe-700")
    with pytest.raises(KotokError, match="has counts, not text"):
        list(Corpus(path))
    data = gzip.decompress(path.read_bytes())
    for changed, message in (
        (data[:-4], "cut short or was edited"),
        (data.replace(b'"version": 1', b'"version": 2'), "from a later kotok"),
    ):
        path.write_bytes(changed)
        with pytest.raises(KotokError, match=message):
            kotok.train(Corpus(path, skip_bad=True), "mecab+bpe-700")


def test_a_table_that_spills_to_disk_stays_exact(monkeypatch):
    monkeypatch.setattr(table, "_MAX_RUNS", 4)
    monkeypatch.setattr(table, "_SORT_UNITS", 7)
    generator = random.Random(0)
    units = [str(generator.randrange(500)) for _ in range(3000)]
    counts = table.CountTable(5000)
    for unit in units:
        counts.add([(unit, 1)], 2)
        assert len(counts._counts) < 26
    assert list(counts.sorted_items()) == sorted(Counter(units * 2).items())
    assert counts.take(14) == {unit: n for unit, n in Counter(units * 2).items() if n >= 14}


def test_a_cap_changes_nothing_until_the_learner_has_no_room(small, saved_bytes, monkeypatch):
    monkeypatch.setattr(table, "_UNIT_BYTES", 5_000_000)
    assert saved_bytes(kotok.train(SAMPLE, "mecab+bpe-700", memory="400MB")) == saved_bytes(small)
    monkeypatch.setattr(resources, "_LEARNER_UNIT_BYTES", 1_000_000)
    with pytest.warns(KotokWarning, match="seen fewer than 2 times"):
        capped = train_small(SAMPLE, "mecab+bpe-700", memory="400MB")
    assert json.loads(saved_bytes(capped))["training"]["rarest_unit"] == 2


@pytest.mark.parametrize("memory", ["100MB", "lots", "4", 4])
def test_a_bad_cap(memory):
    with pytest.raises(KotokError, match="give 400MB or more"):
        kotok.train(SAMPLE, "mecab+bpe-700", memory=memory)


def test_a_stopped_run_analyzes_only_what_is_left(
    small_batches, small, sample_lines, saved_bytes, tmp_path, monkeypatch
):
    def stopping():
        yield from sample_lines[:30]
        raise KeyboardInterrupt

    monkeypatch.setattr("kotok.corpus.batches._BATCH_TEXTS", 1)
    options = {"checkpoint": tmp_path / "work", "threads": 1}
    with pytest.raises(KeyboardInterrupt):
        kotok.train(stopping(), "mecab+bpe-700", **options)
    analyzed, count = [], UnitCounter.__call__
    monkeypatch.setattr(
        UnitCounter, "__call__", lambda self, x: analyzed.extend(x) or count(self, x)
    )
    assert saved_bytes(kotok.train(SAMPLE, "mecab+bpe-700", **options)) == saved_bytes(small)
    assert 10 <= len(analyzed) <= 22
    assert sorted(analyzed) == sorted(sample_lines[-len(analyzed) :])
    other = kotok.train(SAMPLE, "eojeol+bpe-700", **options)
    assert saved_bytes(other) == saved_bytes(kotok.train(SAMPLE, "eojeol+bpe-700"))


def test_python_stages_run_in_processes_with_the_same_bytes(
    small_batches, saved_bytes, monkeypatch
):
    pools, processes = [], local.processes
    monkeypatch.setattr(local, "processes", lambda *given: pools.append(given) or processes(*given))
    options = {"pattern": "[가-힣]+", "user_words": ["책방"]}
    results = {
        saved_bytes(kotok.train(SAMPLE, "regex+bpe-700", threads=threads, **options))
        for threads in (1, 3)
    }
    assert (len(results), [count for _, count in pools]) == (1, [3])


def test_a_learner_in_its_own_process_gives_the_same_bytes(small, saved_bytes, monkeypatch):
    monkeypatch.setattr("kotok.learners.sentencepiece_trainer._QUICK_CHARS", 0)
    assert saved_bytes(kotok.train(SAMPLE, "mecab+bpe-700")) == saved_bytes(small)


def busy_workers(process, mark):
    """Return the workers once all are past their start-up, however busy the machine is."""
    try:
        children = psutil.Process(process.pid).children()
        workers = [child for child in children if mark in str(child.cmdline())]
        return workers if all(worker.cpu_times().user > 0.5 for worker in workers) else []
    except psutil.Error:
        return []


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal to a process group")
@pytest.mark.parametrize(
    ("strategy", "worker"), [("eojeol+unigram-8k", "sentencepiece"), ("nltk+bpe-8k", "LokyProcess")]
)
def test_ctrl_c_ends_the_workers_and_leaves_no_file(write, tmp_path, strategy, worker):
    generator = random.Random(0)
    syllables = [chr(0xAC00 + number) for number in range(300)]
    words = (
        "".join(generator.choices(syllables, k=6)) + generator.choice(" \n") for _ in range(200_000)
    )
    corpus = write("a.txt", "".join(words))
    command = [sys.executable, "-m", "kotok", "train", corpus, "-s", strategy, "-o", tmp_path / "t"]
    with subprocess.Popen(
        [*command, "-q", "--threads", "2"],
        stderr=subprocess.PIPE,
        start_new_session=True,
        # If the tests run as a shell's background job, the child would inherit ignoring Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not (workers := busy_workers(process, worker)):
            assert process.poll() is None
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, b"")
    assert not any(child.is_running() for child in workers)
    assert list(tmp_path.iterdir()) == [corpus]
