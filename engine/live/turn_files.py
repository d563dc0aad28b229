"""Turns as other programs read them: RTTM, CSV and Audacity labels."""

import csv
import io
import os
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from engine import saving
from engine.errors import EngineError

FORMS = {"rttm": ".rttm", "csv": ".csv", "audacity": ".txt"}
CSV_COLUMNS = ("start_s", "end_s", "speaker", "enrolled", "confidence")


@dataclass(frozen=True)
class Turn:
    start_s: float
    end_s: float
    label: str  # a name, "Unknown 1", or "Unknown"
    stranger: int | None  # None for somebody enrolled; 0 for a voice that could not be placed
    confidence: float | None


def csv_line(cells: Iterable[object]) -> str:
    """A spreadsheet would run a name such as "=1+1", so an apostrophe marks those as text."""
    safe = [f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell for cell in cells]
    csv.writer(line := io.StringIO(), lineterminator="\n").writerow(safe)
    return line.getvalue()


def _cells(turn: Turn) -> list[object]:
    confidence = "" if turn.confidence is None else round(turn.confidence, 3)
    return [
        round(turn.start_s, 2),
        round(turn.end_s, 2),
        turn.label,
        "yes" if turn.stranger is None else "no",
        confidence,
    ]


def heading(form: str) -> str:
    return csv_line(CSV_COLUMNS) if form == "csv" else ""


def turn_line(turn: Turn, form: str, recording: str = "microphone") -> str:
    if form == "csv":
        return csv_line(_cells(turn))
    if form == "audacity":
        return f"{turn.start_s:.6f}\t{turn.end_s:.6f}\t{turn.label}\n"
    name = "_".join(turn.label.split()) if turn.stranger is None else turn.label.lower().replace(" ", "-")
    times = f"{turn.start_s:.3f} {turn.end_s - turn.start_s:.3f}"
    return f"SPEAKER {'_'.join(recording.split()) or '_'} 1 {times} <NA> <NA> {name} <NA> <NA>\n"


def write_turns(path: Path, turns: Iterable[Turn], form: str) -> None:
    text = heading(form) + "".join(turn_line(turn, form, path.stem) for turn in turns)
    # Spreadsheets need the byte-order mark to read names in other scripts.
    saving.save(path, text.encode("utf-8-sig" if form == "csv" else "utf-8"))


class TurnLog:
    """A CSV file that gains a line as each turn ends, so that a crash loses none. Make it as listening starts."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._started = datetime.now().astimezone()
        self._append("")

    def add(self, turn: Turn) -> None:
        clock = self._started + timedelta(seconds=turn.start_s)
        self._append(csv_line([clock.isoformat(timespec="seconds"), *_cells(turn)]))

    def _append(self, text: str) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with open(self.path, "a", encoding="utf-8-sig", opener=lambda p, flags: os.open(p, flags, 0o600)) as file:
                file.write(text if file.tell() else csv_line(("time", *CSV_COLUMNS)) + text)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise EngineError(f"Cannot write the log {self.path}: {error.strerror}.") from error
