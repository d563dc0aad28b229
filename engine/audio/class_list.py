"""Class lists, as people paste them or as editors and spreadsheets save them."""

import csv
import re
from pathlib import Path

from engine.errors import EngineError

MAX_NAMES = 1000
MAX_CHARACTERS = 1_000_000

_GIVEN = {"firstname", "givenname", "forename", "first"}
_FAMILY = {"lastname", "familyname", "surname", "last"}
_WHOLE = {"name", "names", "fullname", "student", "students", "studentname", "speaker", "speakers"}
_NUMBERING = re.compile(r"^(\d+[.)]|[-*•])\s+")
_NOT_A_NAME = re.compile(r"[\d\W]*|\S+@\S+")


def _name_columns(row: list[str]) -> list[int]:
    """Where the names are, if this row is a heading."""
    words = [re.sub(r"[\W_]", "", cell).casefold() for cell in row]
    return [i for i, word in enumerate(words) if word in _WHOLE][:1] or [
        i for headings in (_GIVEN, _FAMILY) for i, word in enumerate(words) if word in headings
    ]


def _rows(text: str) -> list[list[str]]:
    lines = text.splitlines()
    delimiter = max("\t;|,", key=lambda mark: sum(mark in line.strip() for line in lines))
    if text.count('"') % 2:
        number = next(number for number, line in enumerate(lines, 1) if line.count('"') % 2)
        raise EngineError(f"Line {number} of the list has a quotation mark that is not closed.")
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [[" ".join(cell.split()) for cell in row] for row in reader]
    except csv.Error as error:
        raise EngineError(f"Line {reader.line_num} of the list cannot be read: {error}.") from error
    return [row for row in rows if any(row) and not row[0].startswith("sep=")]  # Excel's hint of the delimiter


def parse_names(text: str) -> list[str]:
    """One name a line, in order and each once. A single line is split at its commas.

    Where a table has a heading such as Name, or First name and Surname, those columns are used. Otherwise all of a
    row is, but for numbering and e-mail addresses.
    """
    if len(text) > MAX_CHARACTERS:
        raise EngineError(f"A class list has at most {MAX_CHARACTERS:,} characters.")
    if "\0" in text:
        raise EngineError("The list is not plain text. Save it as UTF-8 text or CSV, or paste the names.")
    rows = _rows(text.replace("\ufeff", ""))
    if heading := next((row for row in rows[:10] if _name_columns(row)), None):
        columns, body = _name_columns(heading), rows[rows.index(heading) + 1 :]
        rows = [[row[i] for i in columns if i < len(row)] for row in body if row != heading]
    elif len(rows) == 1:
        rows = [[cell] for cell in rows[0]]
    names = (_NUMBERING.sub("", " ".join(cell for cell in row if not _NOT_A_NAME.fullmatch(cell))) for row in rows)
    unique = list(dict.fromkeys(filter(None, names)))
    if len(unique) > MAX_NAMES:
        raise EngineError(f"A class list has at most {MAX_NAMES} names, and this one has {len(unique)}.")
    return unique


def read_names(path: Path) -> list[str]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            return parse_names(file.read(MAX_CHARACTERS + 1))
    except UnicodeError as error:
        raise EngineError(f"{path} is not UTF-8 text. Save it as UTF-8 text or CSV, or paste the names.") from error
    except OSError as error:
        raise EngineError(f"Cannot read {path}: {error.strerror}.") from error
