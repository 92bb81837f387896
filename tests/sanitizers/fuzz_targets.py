"""What the fuzzers try. Each target takes any bytes, and raises only if it has found a fault."""

import contextlib
import functools
import json
import struct
import tempfile
import unicodedata
import warnings
from pathlib import Path

from conftest import SAMPLE, train_small
from lattices import plain_tagger, tiny_dictionary_files
from promises import check_promises, reference_ids

import kotok
from kotok import KotokError, _native
from kotok.core import file_format
from kotok.own_tokenizer import OwnTokenizer, parts_of, to_bytes
from kotok.strategies.parsing import parse_strategy
from kotok.user_words.argument import checked_words

TEXT = "학교에서도  할 수 있다.\nABC 12 漢字🍜뷁\0"
STRATEGIES = (
    "mecab+bpe-420",
    "mecab-nouns+bpe-420",
    "none+jamo+mecab+unigram-380",
    "nfkc+lower+repeats+eojeol+wordpiece-420",
    "none+eojeol+bbpe-330",
    "regex-330",
    "nfd+syllable-340",
    "gpt-phrases+morphbpe-400",
    "gpt+morphbpe-400",
)
# A byte from 0x80 on stands for one of these, so that random bytes make text with words in it.
FRAGMENTS = [
    *dict.fromkeys(SAMPLE.read_text(encoding="utf-8").split()[:70]),
    *"은는이가을에의다요ㅋㅠㆍ뷁漢🍜▁…。”\u1100\u1161\u11a8\u0301\u0323\u034f\xa0\u3000\u2028\uf914\uffff",
    *("a" * 30, " " * 20, "사과" * 20, "가" * 2100),
]
VALUES = (None, True, -1, 0, 1.5, 1e308, 10**400, "", " ", "\0", "\ud800", "가" * 300, [], [[]], {})


@functools.cache
def tokenizers():
    lines = SAMPLE.read_text(encoding="utf-8").splitlines()[:4]
    made = [train_small(lines, strategy) for strategy in STRATEGIES]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        words = train_small(lines, STRATEGIES[0], user_words=["학교"], byte_fallback=False)
    return [*made, made[1].standalone(), words]


@functools.cache
def scratch():
    return tempfile.TemporaryDirectory()


def as_file(data):
    path = Path(scratch().name, "input")
    path.write_bytes(data)
    return path


def as_text(data):
    parts = (chr(b) if b < 0x80 else FRAGMENTS[(b - 0x80) % len(FRAGMENTS)] for b in data)
    return "".join(parts)[:4500]


def analysis(data):
    """With any words, the morphemes and their parts spell the text, and the units join to it."""
    first, _, rest = data.partition(b" ")
    made = unicodedata.normalize("NFC", as_text(rest))
    with contextlib.suppress(KotokError):
        words = [*as_text(first).replace("ㅋ", " ").split(), "가", "사과 사과"]
        analyzer = kotok.analyzer(user_words=words)
        tags = checked_words(words, str, ())
        for morpheme in analyzer.morphemes(made):
            for one in (morpheme, *morpheme.parts):
                assert one.form.split() == made[one.start : one.end].split()
        assert "".join("".join(analyzer.morphs(made)).split()) == "".join(made.split())
        assert all(analyzer.search_terms(made))
        tok = OwnTokenizer(parts_of(tokenizers()[0])._replace(user_words=tags))
        assert tok.decode(tok.encode(made)) == made


def text(data):
    """The native module keeps the promises, and equals the reference."""
    if data:
        tok = tokenizers()[data[0] % (len(tokenizers()) - 1)]
        made = as_text(data[1:])
        ids = check_promises(tok, made)
        assert tok.encode_batch([made, TEXT, made], 2)[::2] == [ids, ids]
        if len(made) < 300:  # the reference is slow
            assert ids == reference_ids(tok, made)
        tok.decode([byte % tok.vocab_size for byte in data])


def tokenizer_file(data):
    """Any bytes load as a tokenizer that works, or are refused."""
    with contextlib.suppress(KotokError):
        use(kotok.load(as_file(data)))


def tokenizer_fields(data):
    """The same for a file with other values, and a checksum and samples that do not object."""
    choices = iter(data)

    def pick(options):
        return options[next(choices, 0) % len(options)]

    document = json.loads(to_bytes(pick(tokenizers())))
    document["samples"] = {}
    for _ in range(pick([1, 1, 2, 3])):
        holder, key = document, pick(list(document))
        while isinstance(holder[key], dict | list) and holder[key] and pick([1, 1, 1, 0]):
            holder = holder[key]
            key = pick(list(holder) if isinstance(holder, dict) else range(len(holder)))
        typed = bytes(next(choices, 32) for _ in range(pick(range(24)))).decode(errors="ignore")
        holder[key] = pick([*VALUES, *FRAGMENTS[-40:], *[typed] * 20])
    real = file_format._checksum

    def agreeing(parts):
        real(parts)
        return document["checksum"]

    file_format._checksum = agreeing
    try:
        tokenizer_file(json.dumps(document).encode())
    finally:
        file_format._checksum = real


def use(tok):
    assert tok.align(TEXT).ids == tok.encode(TEXT)
    tok.decode(tok.encode(TEXT))
    tok.decode(range(tok.vocab_size), keep_special=True)
    if isinstance(tok, OwnTokenizer):
        to_bytes(tok)
        tok.standalone().align(TEXT)
        tok.sample(TEXT, seed=1)


def dictionary(data):
    """Past the fingerprint, the module itself refuses damaged files or still loses no text."""
    files = [bytearray(file) for file in tiny_dictionary_files()]
    for how, place, value in struct.iter_unpack("<BHB", data[: len(data) // 4 * 4]):
        if file := files[how % 4]:
            if how >= 252:
                del file[place % len(file) :]
            else:
                file[place % len(file)] = value
    words = "HANGUL 가나다 ALPHA12 漢字🍜 SYMBOL"
    with contextlib.suppress(_native.DamagedDictionary):
        made = _native.Dictionary(*map(bytes, files), {})
        for kind in (_native.Units.MORPHEMES, _native.Units.NOUN_PHRASES):
            splitter = _native.PreTokenizerEngine(kind, made, {}, 2048, True, True, None)
            assert "".join(splitter.split(words)) == " " + words
        with contextlib.suppress(UnicodeError):  # damaged features
            assert plain_tagger(made).morphemes(words)[-1].end == len(words)


def user_words(data):
    """A list is refused, or its words are matched with no text lost."""
    with contextlib.suppress(KotokError):
        base = tokenizers()[0]
        words = checked_words(as_file(data), base.normalize, base.special_tokens)
        tok = OwnTokenizer(parts_of(base)._replace(user_words=words))
        sentence = f"{'을 '.join(list(words)[:5])}에서 {TEXT}"
        assert tok.decode(tok.align(sentence).ids) == base.normalize(sentence)


def strategy(data):
    with contextlib.suppress(KotokError):
        kotok.Pipeline(*parse_strategy(data.decode(errors="surrogateescape")))


def seeds(target):
    """Inputs for a fuzzer to start from."""
    if target is tokenizer_file:
        return [to_bytes(tok) for tok in tokenizers()]
    if target is user_words:
        lists = (
            "학교\n한국 은행\tNNP\t0\n",
            "용어,품사\r\n가나,NNG\r\n",
            "말,,,0,NNP,*,T,말,*,*,*,*\n",
        )
        return [one.encode(encoding) for one in lists for encoding in ("utf-8", "cp949", "utf-16")]
    if target is strategy:
        return [name.encode() for name in (*STRATEGIES, "jamo-content+mecab-1k", "jamo-500")]
    return [bytes(range(start, 256, 7)) for start in range(7)]


_ALL = (text, analysis, tokenizer_file, tokenizer_fields, dictionary, user_words, strategy)
TARGETS = {target.__name__: target for target in _ALL}
