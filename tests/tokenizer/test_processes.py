"""Other threads and processes, and installs that lack a part."""

import multiprocessing
import os
import sys
import textwrap
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from conftest import SAMPLE, needs_reference, python

WITHOUT_NATIVE = "import sys; sys.modules['kotok._native'] = None\n"


def test_threads_can_share_a_tokenizer(shipped, sample_lines):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(shipped.encode, sample_lines * 50)) == (
            shipped.encode_batch(sample_lines) * 50
        )


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_workers_give_the_same_ids_after_threads_have_run(shipped, sample_lines, method):
    expected = shipped.encode_batch(sample_lines * 50, threads=2)
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        assert pool.submit(shipped.encode_batch, sample_lines * 50, 2).result(60) == expected


def test_other_threads_run_while_a_batch_is_encoded(shipped, sample_lines):
    batch, interval = sample_lines * 1000, sys.getswitchinterval()
    # With no forced switches, this thread gets the GIL back only if encoding lets it go.
    sys.setswitchinterval(1000)
    try:
        worker = threading.Thread(target=shipped.encode_batch, args=(batch, 1))
        worker.start()
        assert worker.is_alive()
        worker.join()
    finally:
        sys.setswitchinterval(interval)


def test_python_exits_cleanly_while_a_daemon_thread_encodes():
    program = """
        import threading, time, kotok
        tok = kotok.load("mecab+bpe-32k")
        def encode_for_ever():
            while True:
                tok.encode("학교에서 만났다. " * 40)
        threading.Thread(target=encode_for_ever, daemon=True).start()
        time.sleep(0.1)
    """
    result = python(program)
    assert (result.returncode, result.stderr) == (0, "")


def test_encoding_loads_no_trainer_and_writes_nothing(tmp_path):
    program = """
        import sys, kotok
        kotok.load("mecab+bpe-32k").encode("학교")
        unwanted = {"sentencepiece", "mecab", "tqdm", "numpy", "socket", "regex", "kiwipiepy"}
        unwanted |= {"subprocess", "kotok.learners", "kotok.corpus", "kotok.training"}
        print(sorted(unwanted & set(sys.modules)))
    """
    env = {**os.environ, "HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
    assert python(program, env=env, cwd=tmp_path).stdout == "[]\n"
    assert list(tmp_path.iterdir()) == []


@needs_reference
def test_without_the_native_module_there_is_one_warning_and_the_same_result(
    shipped, small, saved_bytes, tmp_path
):
    program = f"""
        import warnings, kotok
        warnings.simplefilter("always")
        print(kotok.load("mecab+bpe-32k").encode("비가 온다\\0 🍜"))
        print(kotok.analyzer("mecab").pos("비가 온다"), file=sys.stderr)
        kotok.train({str(SAMPLE)!r}, "mecab+bpe-700").save("tok.json")
    """
    result = python(WITHOUT_NATIVE + textwrap.dedent(program), cwd=tmp_path)
    assert result.stdout.strip() == str(shipped.encode("비가 온다\0 🍜"))
    assert "('온다', 'VV+EC')" in result.stderr
    assert result.stderr.count("native module did not load") == 1
    assert (tmp_path / "tok.json").read_bytes() == saved_bytes(small)


def test_without_any_analyzer_loading_says_what_to_install():
    program = "sys.modules['mecab'] = None; import kotok; kotok.load('mecab+bpe-32k')"
    last_line = python(WITHOUT_NATIVE + program).stderr.splitlines()[-1]
    assert last_line.startswith("kotok.KotokError: cannot load mecab+bpe-32k")
    assert "install a C++17 compiler" in last_line
