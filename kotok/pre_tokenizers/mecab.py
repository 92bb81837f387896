import functools
from collections.abc import Iterable, Mapping
from typing import Any

from kotok.errors import KotokError
from kotok.pre_tokenizers import mecab_dictionary
from kotok.pre_tokenizers.base import PreTokenizer


class Mecab(PreTokenizer):
    """`mecab`: cuts between the morphemes that MeCab-ko finds, reading each word in context."""

    name = "mecab"

    def cuts(self, chunk: str) -> Iterable[int]:
        # This is the reference. Where the native module is built, its lattice runs instead.
        return [morpheme.span.start for morpheme in _tagger().parse(chunk)]

    def settings(self) -> dict[str, Any]:
        return {"dictionary": mecab_dictionary.NAME, "fingerprint": mecab_dictionary.FINGERPRINT}

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "Mecab":
        stage = cls()
        if settings.keys() != stage.settings().keys():
            raise TypeError("other settings")
        if settings["fingerprint"] != mecab_dictionary.FINGERPRINT:
            raise KotokError(
                f"it was trained with the dictionary {settings['dictionary']!r} "
                f"({settings['fingerprint']!r}), and this kotok uses {mecab_dictionary.NAME!r} "
                f"({mecab_dictionary.FINGERPRINT!r}), so the ids would differ; "
                "load it with the kotok that saved it"
            )
        return stage


@functools.cache
def _tagger() -> Any:
    folder = mecab_dictionary.open_dictionary().folder
    try:
        from mecab import MeCab
    except ImportError as error:
        raise KotokError(
            f"the mecab stage needs kotok's native module or python-mecab-ko ({error}); "
            "install a C++17 compiler and then kotok again, or on Python 3.12 or older run: "
            "pip install python-mecab-ko"
        ) from None
    return MeCab(dictionary_path=folder)
