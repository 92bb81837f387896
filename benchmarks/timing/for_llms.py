"""Times the `morphbpe` tokenizers beside tiktoken with o200k, and beside peers with their ids."""

import dataclasses

from peers import byte_level_peers, o200k_in_tiktoken

import kotok
from kotok.cli.console import note
from kotok.loading import shipped_tokenizers
from timing.bench import Bench, Report, figure
from timing.beside_peers import ratio_rows
from timing.race import Contestant, one_core, race
from timing.ways import flat_contestant, list_contestant

_O200K = "tiktoken, o200k"
_COMPARED_TEXTS = 200


def measure(bench: Bench) -> Report:
    korean = bench.mixed_lines(bench.megabytes)[: len(bench.mixed)]  # no line comes twice
    texts = {"Korean": korean, **bench.other_texts}
    contestants: list[Contestant] = []
    pairs = []
    references = {}
    with one_core():
        if bench.o200k:
            contestants.append(o200k_in_tiktoken(_O200K, bench.o200k))
        else:
            note("There is no --o200k, so tiktoken is left out.")
        for name in (name for name in shipped_tokenizers() if "morphbpe" in name):
            # Each row has a tokenizer of its own, and so a cache of its own.
            lists = list_contestant(name, kotok.load(name))
            arrays = flat_contestant(f"{name}, arrays", kotok.load(name))
            contestants += (lists, arrays)
            pairs.append((name, _O200K))
            for peer in byte_level_peers(name, bench.folder):
                ours = arrays if peer.name.endswith("arrays") else lists
                contestants.append(dataclasses.replace(peer, name=f"{name}, {peer.name}"))
                references[contestants[-1].name] = lists
                pairs.append((ours.name, contestants[-1].name))
        columns = {name: race(contestants, lines) for name, lines in texts.items()}

    sample = [text for lines in texts.values() for text in lines[:_COMPARED_TEXTS]]
    rows = [["", *columns, "Texts with kotok's ids"]]
    for one in contestants:
        agreement = _agreement(one, references[one.name], sample) if one.name in references else ""
        rows.append([one.name, *(figure(speed[one.name]) for speed in columns.values()), agreement])
    yield "Tokenizers for LLMs, in MB/s", rows
    yield "Tokenizers for LLMs, as ratios", ratio_rows(columns, pairs)


def _agreement(peer: Contestant, ours: Contestant, texts: list[str]) -> str:
    rows = zip(peer.as_lists(peer.work(texts)), ours.work(texts), strict=True)
    return f"{sum(theirs == ids for theirs, ids in rows) / len(texts):.1%}"
