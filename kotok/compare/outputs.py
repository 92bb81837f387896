"""The files that a comparison writes, and the check that none of them is one of its inputs."""

import os
from collections.abc import Sequence
from pathlib import Path

from kotok._util.overwriting import Input, check_outputs
from kotok.compare.grid import Cell
from kotok.compare.options import CompareOptions
from kotok.corpus import Corpus, Reader

_REPORT_FILES = ("results.json", "results.csv", "results.md", "report.html", "plots/*.svg")


def tokenizer_path(out: Path, cell: Cell) -> Path:
    return out / "tokenizers" / f"{cell.name}.json"


def comparison_inputs(options: CompareOptions) -> list[Input]:
    annotated = [*options.gold, *options.entities, *options.parallel]
    task_folders = [path for path in options.tasks if os.path.isdir(path)]
    task_files = [file for folder in task_folders for file in folder.glob("*train*")]
    task_files += [file for folder in task_folders for file in folder.glob("*test*")]
    task_files += [path for path in options.tasks if path not in task_folders]
    tokenizers = map(Path, options.tokenizers)
    return [
        Reader(Corpus([*options.train, *options.test], skip_bad=True)).input,
        Input("a file of --gold, --entities or --parallel", annotated),
        Input("a file of --tasks", task_files, task_folders),
        Input("a tokenizer of --tokenizers", list(filter(os.path.isfile, tokenizers))),
    ]


def check_out_folder(out: Path, options: CompareOptions, cells: Sequence[Cell]) -> None:
    report = [file for pattern in _REPORT_FILES for file in out.glob(pattern)]
    tokenizers = [tokenizer_path(out, cell) for cell in cells]
    check_outputs([out, *report, *tokenizers], comparison_inputs(options))
