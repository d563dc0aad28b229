"""Results as one HTML file that needs nothing else, and as CSV files."""

from base64 import b64encode
from collections.abc import Iterator
from html import escape
from pathlib import Path

from engine.errors import EngineError
from engine.lab.command import file_name
from engine.lab.papers import PAPERS
from engine.lab.results import Results, Table, slug
from engine.lab.svg import svg
from engine.live.turn_files import csv_line
from engine.saving import save
from engine.types import Progress, no_progress

_FOLDED_FROM_ROWS = 40
_HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2128; background: #fff; max-width: 72rem; margin: 2rem auto;
  padding: 0 1rem; }
h2 { margin: 2.5rem 0 .25rem; font-size: 1.25rem; }
p { max-width: 48rem; margin: .25rem 0 .75rem; }
.muted, figcaption { color: #57606a; }
.notes { background: #fff6dd; border-left: 4px solid #e69f00; padding: .75rem 2rem; }
pre { background: #f4f5f7; padding: .75rem 1rem; white-space: pre-wrap; overflow-wrap: anywhere; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .75rem; text-align: left; border-bottom: 1px solid #e6e8eb; }
th { border-bottom-color: #57606a; }
.number { text-align: right; }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(28rem, 100%), 1fr)); gap: 2rem; }
figure { margin: 0; break-inside: avoid; }
figure svg { width: 100%; height: auto; }
figcaption b { color: #1c2128; }
summary { cursor: pointer; }
</style>"""


def csv_text(table: Table) -> str:
    rows = [[float(f"{value:.6g}") if isinstance(value, float) else value for value in row] for row in table.rows]
    return csv_line(table.header) + "".join(map(csv_line, rows))


def csv_bytes(table: Table) -> bytes:
    """With the byte-order mark that spreadsheets need for names in other scripts."""
    return csv_text(table).encode("utf-8-sig", "backslashreplace")


def _download(name: str, content: bytes) -> str:
    link = f"data:application/octet-stream;base64,{b64encode(content).decode()}"
    return f'<a download="{escape(name)}" href="{link}">{escape(name)}</a>'


def _table(table: Table, may_fold: bool = True) -> str:
    def row(tag: str, texts: list[str]) -> str:
        kinds = (' class="number"' if column.form else "" for column in table.columns)
        return "<tr>" + "".join(f"<{tag}{k}>{escape(t)}</{tag}>" for k, t in zip(kinds, texts, strict=True)) + "</tr>\n"

    rows = row("th", table.header) + "".join(row("td", texts) for texts in table.shown())
    body = f'<div class="scroll"><table>{rows}</table></div>'
    if may_fold and len(table.rows) >= _FOLDED_FROM_ROWS:
        body = f"<details><summary>{len(table.rows)} rows</summary>{body}</details>"
    link = _download(f"{slug(table.title)}.csv", csv_bytes(table))
    return f'<h2>{escape(table.title)}</h2><p class="muted">{escape(table.caption)} {link}</p>{body}'


def _parts(results: Results, progress: Progress) -> Iterator[str]:
    experiment, paper = results.experiment, PAPERS.get(results.experiment.paper)
    title = escape(paper.title if paper else "Speaker identification experiment")
    yield f"{_HEAD}<title>{title}</title><h1>{title}</h1><p>{escape(results.summary)}.</p>"
    if paper:
        yield f"<p><b>The paper.</b> {escape(paper.claim)}</p>"
    if results.notes:
        yield '<ul class="notes">' + "".join(f"<li>{escape(note)}</li>" for note in results.notes) + "</ul>"
    yield _table(results.tables[0], may_fold=False)
    yield '<h2>Figures</h2><div class="figures">'
    for done, figure in enumerate(results.figures):
        progress(done / len(results.figures), "Drawing the report")
        caption = f"<b>{escape(figure.title)}.</b> {escape(figure.caption)}"
        yield f"<figure>{svg(figure)}<figcaption>{caption}</figcaption></figure>"
    yield "</div>"
    yield from map(_table, (*results.tables[1:], results.settings))
    yield f"<h2>To repeat it</h2><pre>{escape(results.command)}</pre>"
    yield '<h2>Recipes</h2><p class="muted">Before any sweep. Where the command names a file, save it from here.</p>'
    for number, (name, recipe) in enumerate(zip(experiment.recipe_names, experiment.recipes, strict=True)):
        link = _download(file_name(recipe.name, number), recipe.to_json().encode())
        yield f"<details><summary>{escape(name)} {link}</summary><pre>{escape(recipe.to_json())}</pre></details>"
    yield "</html>\n"


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise EngineError(f"Cannot save {path}: {error.strerror}.") from error
    save(path, content)


def write_report(results: Results, path: Path, progress: Progress = no_progress) -> None:
    _write(path, "\n".join(_parts(results, progress)).encode("utf-8", "backslashreplace"))


def write_tables(results: Results, folder: Path) -> Path:
    for table in results.every_table:
        _write(folder / f"{slug(table.title)}.csv", csv_bytes(table))
    return folder
