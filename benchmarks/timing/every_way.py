"""Times each public way into the main tokenizer and the analyzer, beside its fastest peer."""

import dataclasses
import functools
import random
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterator

from peers import import_if_installed, train_sentencepiece

import kotok
from timing import way_peers, ways
from timing.bench import MAIN, VOCAB_SIZE, Bench, Report, Rows, figure
from timing.race import Contestant, each, one_core, race, seconds_for

_UNIGRAM = "mecab+unigram-32k"
_COMMON_NOUNS = 5000
_LOADED_WORDS = 100_000
_ROUNDS = 4
_TURN_SECONDS = 0.1

Way = tuple[Contestant, list[Contestant]]
"""One of kotok's calls, and the peers that do the same job."""


def measure(bench: Bench) -> Report:
    # The user words come from the first lines, and the others are timed.
    count = len(bench.mixed) // 10
    with one_core():
        all_ways = [
            *_tokenizer_ways(bench),
            *_ways_in_python(bench),
            *_transformers_ways(bench),
            *_user_word_ways(bench, bench.mixed[:count]),
            *_analyzer_ways(bench),
        ]
        by_name = {one.name: one for ours, peers in all_ways for one in (ours, *peers)}
        speeds = race(list(by_name.values()), bench.mixed[count:], _ROUNDS, _TURN_SECONDS)
        loading = _loading_rows(bench)

    rows = [["", "MB/s", "÷ `encode_batch`", "Fastest peer", "Its MB/s", "÷ the peer"]]
    for ours, peers in all_ways:
        speed, peer_cells = speeds[ours.name], ["", "", ""]
        if peers:
            peer = max((peer.name for peer in peers), key=speeds.__getitem__)
            peer_cells = [peer, figure(speeds[peer]), figure(speed / speeds[peer])]
        rows.append([ours.name, figure(speed), figure(speed / speeds[ways.BATCH]), *peer_cells])
    yield f"Ways in, with `{MAIN}`", rows
    yield f"Loading {_LOADED_WORDS:,} user words", loading


def _tokenizer_ways(bench: Bench) -> Iterator[Way]:
    peers = way_peers.of_sentencepiece(bench.plain_sentencepiece)
    more_peers = way_peers.of_tokenizers(bench.folder)
    for name, ours in ways.ways_into(bench.tokenizers[MAIN]).items():
        yield ours, [table[name] for table in (peers, more_peers) if name in table]


def _ways_in_python(bench: Bench) -> Iterator[Way]:
    def decomposed(lines: list[str]) -> list[str]:
        return [unicodedata.normalize("NFD", line) for line in lines]

    align = functools.partial(bench.tokenizers[MAIN].align_flat, threads=1)
    yield Contestant(f"{ways.ALIGN_FLAT}, text in NFD", align, prepare=decomposed), []
    unigram = kotok.load(_UNIGRAM)
    yield Contestant(f"`nbest`, 5 of {_UNIGRAM}", each(lambda line: unigram.nbest(line, 5))), []


def _transformers_ways(bench: Bench) -> Iterator[Way]:
    if not import_if_installed("transformers"):
        return
    from kotok.export.auto_tokenizer import KotokTokenizer

    bench.tokenizers[MAIN].export(bench.folder / "exported")
    exported = KotokTokenizer.from_pretrained(bench.folder / "exported")
    ours = Contestant("An exported folder in transformers", ways.by_batch(exported))
    yield ours, [way_peers.of_transformers(bench.folder)]


def _user_word_ways(bench: Bench, lines: list[str]) -> Iterator[Way]:
    mecab = kotok.analyzer()
    counts = Counter(noun for line in lines for noun in mecab.nouns(line))
    nouns = [noun for noun, _ in counts.most_common() if noun.isalnum()]
    longer_nouns = [noun for noun in nouns if len(noun) > 1][:_COMMON_NOUNS]
    model = train_sentencepiece(bench.training_lines, VOCAB_SIZE, user_words=longer_nouns)
    encode = functools.partial(model.encode, num_threads=1)
    peer = Contestant("sentencepiece, with user symbols", encode)
    lists = {"two syllables or more": longer_nouns, "any length": nouns[:_COMMON_NOUNS]}
    for index, (length, words) in enumerate(lists.items()):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", kotok.KotokWarning)  # about unused words
            tokenizer = kotok.extend(
                bench.tokenizers[MAIN],
                lines[:1],
                1,
                user_words=words,
                split_user_words=True,
                progress=False,
            )
        ours = ways.list_contestant(f"{ways.BATCH}, user words of {length}", tokenizer)
        # The two share what a thread remembers of eojeols.
        yield dataclasses.replace(ours, share=(index, len(lists))), [peer]


def _analyzer_ways(bench: Bench) -> Iterator[Way]:
    mecab, peers = kotok.analyzer(), way_peers.of_analyzers(bench.morpheme_peers)
    for method in ("morphs", "pos", "nouns", "morphemes", "search_terms", "sentences"):
        yield Contestant(f"`{method}`", each(getattr(mecab, method))), peers.get(method, [])
    batch = functools.partial(mecab.morphemes_batch, threads=1)
    yield Contestant("`morphemes_batch`", batch), peers["morphemes"]


def _loading_rows(bench: Bench) -> Rows:
    chooser = random.Random(0)
    syllables = [chr(code) for code in range(ord("가"), ord("힣") + 1)]
    lengths = chooser.choices(range(2, 7), k=_LOADED_WORDS)
    words = ["".join(chooser.choices(syllables, k=length)) for length in lengths]
    path = bench.write_text_file([f"{word}\tNNP" for word in words])
    seconds = seconds_for(lambda file: kotok.analyzer(user_words=file), path)
    return [["", "Seconds"], ["An analyzer, from a file of words and tags", figure(seconds)]]
