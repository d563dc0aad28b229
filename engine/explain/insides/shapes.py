"""Kinds of figure that several methods use."""

from collections.abc import Sequence

import numpy as np

from engine.explain.bars import best_of, ranked_bars
from engine.explain.insides.scene import Scene
from engine.figure import NEUTRAL, Figure, Series
from engine.types import RATE

TIME_MS = "Time (ms)"
FREQUENCY = "Frequency (Hz)"
MOST_ROWS = 12


def milliseconds(count: int, start: int = 0) -> np.ndarray:
    return (start + np.arange(count)) * 1000 / RATE


def level(label: str, left: float, right: float, y: float) -> Series:
    return Series(label, np.array([left, right]), np.array([y, y]), "dashed", colour=NEUTRAL)


def segments(label: str, starts: np.ndarray, ends: np.ndarray, colour: int) -> Series:
    """Separate strokes between points of shape (strokes, 2)."""
    x, y = np.stack([starts, ends, np.full(starts.shape, np.nan)], axis=1).reshape(-1, 2).T
    return Series(label, x, y, colour=colour)


def by_speaker(
    scene: Scene,
    title: str,
    caption: str,
    x_label: str,
    speakers: Sequence[str],
    values: np.ndarray,
    least: bool = False,
) -> Figure:
    """The best as bars from the top down; `least` says that lower is better."""
    return ranked_bars(Figure(title, caption, x_label, ""), best_of(speakers, values, MOST_ROWS, least), scene.colours)
