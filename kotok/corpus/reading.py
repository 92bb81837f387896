"""The options that every format's reader gets."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from kotok._util.progress import tell
from kotok.corpus.tally import Tally
from kotok.errors import KotokError


class _Skipped(str):
    """The type of `SKIPPED`, so that `is` can distinguish it from other empty strings."""


SKIPPED = _Skipped()
"""An empty text that replaces a bad text, so that output lines still match input lines."""


@dataclass
class Reading:
    """What the user said about reading a corpus. `kotok.Corpus` describes the options."""

    encoding: str | None = None
    columns: Sequence[str] = ()
    format: str | None = None
    header: bool | None = None
    delimiter: str | None = None
    quoting: bool | None = None
    skip_bad: bool | None = None
    """None where the user has no such option."""
    text_suffixes: Sequence[str] = ()
    """Files with these suffixes are lines of text, whatever their content looks like."""
    shows_notes: bool = False
    tally: Tally = field(default_factory=Tally)
    facts: dict[str, str] = field(default_factory=dict)
    """How the latest document is read, such as its format and encoding, for `kotok inspect`."""

    def note_once(self, topic: str, message: str) -> None:
        """Say which reading was taken, where neither the user nor the file named one."""
        if self.tally.is_new_topic(topic):
            tell(message, self.shows_notes)

    def fault(self, kind: str, message: str) -> None:
        """Raise `message`, or with `skip_bad`, count one more skipped item of this `kind`."""
        if self.skip_bad is None:
            raise KotokError(message) from None
        if not self.skip_bad:
            as_lines = "; --format text reads whole lines" if kind == "broken" else ""
            hint = f"--skip-bad, or skip_bad= in Python, skips it{as_lines}"
            raise KotokError(f"{message} ({hint})") from None
        self.tally.add_fault(kind, message.partition("; ")[0])
