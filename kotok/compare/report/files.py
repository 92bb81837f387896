from pathlib import Path

from kotok._util.atomic_write import make_folder, write_atomically
from kotok.compare.report.data import as_csv, as_json
from kotok.compare.report.page import page
from kotok.compare.report.plots import plots
from kotok.compare.report.text import markdown
from kotok.compare.results import Results


def write_report(results: Results, folder: Path) -> Path:
    """Write the results in every form, and return the path of the page."""
    drawn = {f"plots/{file}": plot for file, plot in plots(results).items()}
    contents = {
        "results.json": as_json(results),
        "results.csv": as_csv(results),
        "results.md": markdown(results, drawn),
        "report.html": page(results, drawn.values()),
        **{file: plot.svg for file, plot in drawn.items()},
    }
    make_folder(folder / "plots")
    for file, text in contents.items():
        # A name that the system could not decode holds lone surrogates.
        write_atomically(folder / file, text.encode(errors="replace"))
    return folder / "report.html"
