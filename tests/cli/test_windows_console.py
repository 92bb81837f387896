"""The command line in a real Windows console whose code page is CP949."""

import sys
import textwrap

import pytest
from windows_console import run_in_console

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="it needs a Windows console")

ENCODE = ["-m", "kotok", "encode", "-t", "mecab+bpe-8k"]
# The job never ends by itself.
WAITING_FOR_A_WORKER = """
    import pathlib, sys, time
    from kotok._util.workers import local
    from kotok.cli.console import run_command

    def job(_):
        pathlib.Path("started").touch()
        time.sleep(600)

    def command():
        with local.{kind}(job, 1) as submit:
            submit([])()

    sys.exit(run_command("kotok", command))
"""
WAITING_FOR_SENTENCEPIECE = """
    import pathlib, sys
    from kotok.cli.console import run_command
    from kotok.learners import sentencepiece_trainer

    # Like the trainer, it does not react to Ctrl-C.
    pathlib.Path("worker.py").write_text(
        "import signal, time; signal.signal(signal.SIGINT, signal.SIG_IGN);"
        "open('started', 'w').close(); time.sleep(600)"
    )
    sentencepiece_trainer.sentencepiece_worker.__file__ = "worker.py"
    sys.exit(run_command("kotok", lambda: sentencepiece_trainer._train_in_subprocess([], {})))
"""


def test_output_and_messages_are_readable(write):
    """CP949 has neither the space marker nor this Latin letter."""
    status, screen = run_in_console([*ENCODE, write("내 글.txt", "학교에서 é", "utf-8")])
    assert status == 0
    assert screen.startswith("▁학교에서▁") and "Read1text" in screen
    assert "[K" not in screen


def test_typed_hangul_is_read():
    status, screen = run_in_console(ENCODE, typed="학교에서\r\x1a\r")
    assert status == 0
    assert "▁학교에서" in screen


def test_an_error_shows_a_korean_path():
    status, screen = run_in_console([*ENCODE, "없는 똠.txt"])
    assert status == 1
    assert screen.startswith("kotok:error:thereisnofileorfolder'없는똠.txt'")


@pytest.mark.parametrize(
    "program",
    [
        pytest.param(WAITING_FOR_A_WORKER.format(kind="threads"), id="thread"),
        pytest.param(WAITING_FOR_A_WORKER.format(kind="processes"), id="process"),
        pytest.param(WAITING_FOR_SENTENCEPIECE, id="sentencepiece"),
    ],
)
def test_ctrl_c_ends_a_wait_quietly(program, tmp_path):
    arguments = ["-c", textwrap.dedent(program)]
    assert run_in_console(arguments, ctrl_c_after="started", cwd=tmp_path) == (130, "")
