"""Scores kotok's search terms beside Kiwi, Okt and bigrams, on sets in BEIR's layout."""

import argparse
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean

from search_parts.beir import RetrievalSet, read_set, set_folders
from search_parts.bm25 import Index, ndcg
from search_parts.contestants import CONTESTANTS, Terms
from timing.race import one_core, seconds_for

from kotok._util.arguments import check_whole_number
from kotok.cli.console import OneLineParser, note, run_command, write_lines
from kotok.cli.options import add_option
from kotok.errors import KotokError, warn
from kotok.text.display import aligned

# The rules of kotok's terms were chosen on the second query of each set, the fourth, and so on.
_HALVES = {
    "all queries": slice(None),
    "the tuning half": slice(1, None, 2),
    "the held-out half": slice(0, None, 2),
}
_TIMED_CHARS = 100_000  # of each set's passages, and of its queries
_ROUNDS = 4


def main() -> int:
    parser = OneLineParser(description=__doc__)
    help = "a folder with corpus.jsonl, queries.jsonl and qrels, or a folder of such folders"
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER", help=help)
    help = "whose terms to score (default: all that are installed)"
    add_option(parser, "--terms", None, help, nargs="+", choices=CONTESTANTS)
    add_option(parser, "--split", "NAME", "which file of qrels/ to read", default="test")
    help = "use only the first N queries of each set (default: all)"
    add_option(parser, "--queries", "N", help, type=int, default=0)
    arguments = parser.parse_args()
    return run_command(parser.prog, lambda: run(arguments))


def run(arguments: argparse.Namespace) -> None:
    check_whole_number("--queries", arguments.queries, 0, 10**9)
    folders = [folder for path in arguments.folders for folder in set_folders(path)]
    contestants = start(arguments.terms)
    scores: dict[str, list[list[float]]] = defaultdict(list)  # by contestant, set and query
    timed: dict[str, list[str]] = defaultdict(list)
    for folder in folders:
        passages, queries = read_set(folder, arguments.split)
        queries = queries[: arguments.queries or None]
        note(f"{folder}: {len(queries):,} queries, {len(passages):,} passages")
        for name, terms in contestants.items():
            scores[name].append(score(RetrievalSet(passages, queries), terms))
        timed["Passages"] += evenly_spaced(list(passages.values()))
        timed["Queries"] += evenly_spaced([query.text for query in queries])

    set_names = [folder.resolve().name for folder in folders]
    for title, half in _HALVES.items():
        rows = [[name, *score_cells(by_set, half)] for name, by_set in scores.items()]
        write_lines([*aligned([[f"nDCG@10, {title}", *set_names, "Mean"], *rows]), ""])
    if "kotok" in contestants and "kiwi" in contestants:
        rows = [[name, *speed_cells(contestants, texts)] for name, texts in timed.items()]
        write_lines(aligned([["MB/s on one thread", "kotok", "kiwi", "kotok ÷ kiwi"], *rows]))


def start(names: list[str] | None) -> dict[str, Terms]:
    contestants = {}
    for name in names or CONTESTANTS:
        try:
            contestants[name] = CONTESTANTS[name]()
        except KotokError as error:
            if names:
                raise
            warn(f"{name} is left out: {error}")
    return contestants


def score(retrieval_set: RetrievalSet, terms: Terms) -> list[float]:
    """Return the nDCG@10 of each query."""
    ids = list(retrieval_set.passages)
    index = Index(map(terms, retrieval_set.passages.values()))
    return [
        ndcg([ids[number] for number in index.search(terms(query.text))], query.grades)
        for query in retrieval_set.queries
    ]


def score_cells(scores_by_set: list[list[float]], half: slice) -> list[str]:
    """Return each set's score, and their mean. A set with one query has no tuning half."""
    means = [mean(scores[half]) if scores[half] else None for scores in scores_by_set]
    known = [value for value in means if value is not None]
    means.append(mean(known) if known else None)
    return ["-" if value is None else f"{value:.3f}" for value in means]


def evenly_spaced(texts: list[str]) -> list[str]:
    return texts[:: sum(map(len, texts)) // _TIMED_CHARS + 1]


def speed_cells(contestants: dict[str, Terms], texts: list[str]) -> list[str]:
    """Time a call for each text. The two take turns, so that a busy machine slows both alike."""
    seconds = {"kotok": 0.0, "kiwi": 0.0}
    with one_core():
        for number in range(_ROUNDS):
            for name in seconds:
                calls = map(contestants[name], texts[number::_ROUNDS])
                seconds[name] += seconds_for(list, calls)
    megabytes = sum(len(text.encode()) for text in texts) / 1e6
    ours, theirs = (megabytes / max(time, 1e-9) for time in seconds.values())
    return [f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.1f}"]


if __name__ == "__main__":
    sys.exit(main())
