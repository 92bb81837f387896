"""When progress is shown."""

import io

import pytest
from conftest import SAMPLE

import kotok
from kotok._util import progress


class Stream(io.StringIO):
    terminal = False

    def isatty(self):
        return self.terminal


@pytest.mark.parametrize(
    ("terminal", "wanted", "shown"),
    [(True, True, True), (True, False, False), (False, True, False)],
)
def test_training_shows_progress_only_on_a_terminal(terminal, wanted, shown, monkeypatch):
    stream = Stream()
    stream.terminal = terminal
    monkeypatch.setattr("sys.stderr", stream)
    monkeypatch.setattr(progress, "_DELAY_SECONDS", 0)
    kotok.train(SAMPLE, "mecab+bpe-700", progress=wanted)
    for phase in ("Analyzing", "Learning"):
        assert (phase in stream.getvalue()) == shown
