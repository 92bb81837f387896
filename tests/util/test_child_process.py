"""No process outlives its parent, however the parent ends."""

import contextlib
import os
import signal
import subprocess
import sys
import textwrap
import time

import psutil
import pytest
from conftest import JAVA_MARKS, ROOT, SAMPLE, python

from kotok._util.child_process import python_command
from kotok._util.folder_lock import try_lock

# A user's pattern counts in processes. The corpus never ends, so they stay.
TRAINING = """
    import itertools, kotok
    texts = itertools.repeat("동네 책방에서 친구를 만났다. " * 100)
    kotok.train(texts, "regex+bpe-700", pattern="[가-힣]+", user_words=["책방"], threads=2)
"""
# sentencepiece needs minutes for one long word.
SENTENCEPIECE = """
    from kotok.learners.sentencepiece_trainer import train_sentencepiece
    train_sentencepiece("unigram", {"ㅋ" * 60_000: 1}, 100, 16, False, max_sentence_length=1 << 20)
"""
JAVA = """
    import time, kotok
    kotok.analyzer("hannanum")
    time.sleep(600)
"""
# It stands for Kiwi's trainer: one native call that never lets another thread run.
HOLDS_THE_GIL = """
    import subprocess
    from kotok._util.child_process import python_command
    subprocess.run(python_command("timeit", "sum(range(10**12))", holds_gil=True))
"""
# The system frees the lock when this child ends.
LOCKING_CHILD = """
import pathlib, time
from kotok._util.folder_lock import try_lock
with try_lock(pathlib.Path(__file__).parent):
    pathlib.Path(__file__).with_name("started").touch()
    time.sleep(600)
"""
AS_WORKER = """
    import runpy
    from kotok._util.workers import local
    with local.processes(lambda batch: runpy.run_path(*batch), 1) as submit:
        submit([{child!r}])()
"""
AS_PROGRAM = """
    import subprocess
    from kotok._util.child_process import python_command
    subprocess.run(python_command({child!r}))
"""
RAY = TRAINING.replace("threads=2", "threads=2, ray='local'")
ONLY_ON_LINUX = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the call")


def allow_ctrl_c():
    """If the tests run as a shell's background job, a child would inherit ignoring Ctrl-C."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextlib.contextmanager
def started(program):
    command = [sys.executable, "-X", "utf8", "-c", textwrap.dedent(program)]
    options = {"start_new_session": True, "preexec_fn": allow_ctrl_c} if os.name == "posix" else {}
    with subprocess.Popen(command, stderr=subprocess.PIPE, **options) as parent:
        try:
            yield parent
        finally:
            parent.kill()
            if os.name == "posix":
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(parent.pid, signal.SIGKILL)


def wait_until(is_done, problem):
    deadline = time.monotonic() + 120
    while not is_done():
        assert time.monotonic() < deadline, problem
        time.sleep(0.01)


def children_of(parent):
    assert parent.poll() is None, parent.stderr.read()
    return psutil.Process(parent.pid).children(recursive=True)


def has_worked(parent, mark, seconds):
    """Whether a child with `mark` in its command has used the CPU for that long."""
    for child in children_of(parent):
        with contextlib.suppress(psutil.NoSuchProcess):
            if mark in str(child.cmdline()) and child.cpu_times().user > seconds:
                return True
    return False


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(os.name != "posix", reason="under Wine, psutil cannot read a child's command")
@pytest.mark.parametrize(
    ("program", "mark", "ending"),
    [
        pytest.param(TRAINING, "LokyProcess", "kill", id="workers, kill -9"),
        pytest.param(TRAINING, "LokyProcess", "terminate", id="workers, SIGTERM"),
        pytest.param(SENTENCEPIECE, "sentencepiece_worker", "kill", id="sentencepiece"),
        pytest.param(JAVA, "java_worker", "kill", id="Java", marks=JAVA_MARKS),
        pytest.param(RAY, "ray::_run", "kill", id="Ray", marks=pytest.mark.optional),
        pytest.param(HOLDS_THE_GIL, "timeit", "kill", id="holds the GIL", marks=ONLY_ON_LINUX),
    ],
)
def test_busy_children_end_with_their_parent(program, mark, ending):
    with started(program) as parent:
        wait_until(lambda: has_worked(parent, mark, 0.4), "no child started")
        children = children_of(parent)
        getattr(parent, ending)()
        wait_until(lambda: all(map(has_ended, children)), "a child is still running")


@pytest.mark.parametrize("program", [AS_WORKER, AS_PROGRAM], ids=["worker", "program"])
def test_a_waiting_child_ends_when_its_parent_is_killed(program, write, tmp_path):
    def has_child_ended():
        with try_lock(tmp_path) as is_free:
            return is_free

    child = write("child.py", LOCKING_CHILD)
    with started(program.format(child=str(child))) as parent:
        wait_until((tmp_path / "started").exists, "no child started")
        assert not has_child_ended()
        parent.kill()
        wait_until(has_child_ended, "the child is still running")


def test_a_child_ends_if_its_parent_ended_before_the_child_could_look():
    program = """
        from kotok._util.child_process import python_command
        print(*python_command("timeit", "import time; time.sleep(600)"), sep="\\n")
    """
    assert subprocess.run(python(program).stdout.splitlines(), timeout=30).returncode == 1


def test_a_child_gets_its_arguments_and_our_search_path(write, tmp_path, monkeypatch):
    write("libraries/greeting.py", "import sys; print(sys.argv[1:])")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend("libraries")
    output = subprocess.check_output(python_command("greeting", "a b", "-c"), cwd=ROOT, text=True)
    assert output == "['a b', '-c']\n"


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal to a process group")
def test_ctrl_c_while_the_workers_start_prints_nothing():
    quiet_on_ctrl_c = "import sys; sys.excepthook = lambda *_: None\n"
    with started(quiet_on_ctrl_c + textwrap.dedent(TRAINING)) as parent:
        wait_until(lambda: has_worked(parent, "LokyProcess", 0.02), "no worker started")
        os.killpg(parent.pid, signal.SIGINT)
        assert parent.communicate(timeout=60)[1] == b""


def test_training_in_processes_is_clean_without_pgrep(write, tmp_path):
    corpus = write("a.txt", SAMPLE.read_text(encoding="utf-8") * 500)
    arguments = ["train", corpus, "-s", "regex+bpe-900", "--threads", "2", "-q", "-o", "t.json"]
    arguments += ["--pattern", "[가-힣]+"]
    program = f"""
        import sys, kotok.cli
        print(kotok.cli.main({list(map(str, arguments))}), "loky" in sys.modules)
    """
    result = python(program, cwd=tmp_path, env={**os.environ, "PATH": str(tmp_path)})
    assert (result.stdout, result.stderr) == ("0 True\n", "")
