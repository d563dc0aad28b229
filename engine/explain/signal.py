"""The waveform and its Teager energy, for a finished utterance or for one that is still arriving."""

import numpy as np

from engine.figure import Figure, Image, Series
from engine.methods.selectors import Teo
from engine.types import HOP_S, RATE, Samples, Selection

_COLUMNS = 600
TIME = "Time (s)"


def speech_spans(mask: np.ndarray, start_s: float = 0.0) -> tuple[tuple[float, float], ...]:
    edges = np.flatnonzero(np.diff(mask.astype(np.int8), prepend=0, append=0)) * HOP_S + start_s
    return tuple(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))


def over_time(title: str, caption: str, y_label: str, values: np.ndarray, label: str) -> Figure:
    """A map of (steps, rows), the rows numbered from 1."""
    image = Image(values, (0, len(values) * HOP_S), (0.5, values.shape[1] + 0.5), label)
    return Figure(title, caption, TIME, y_label, image=image)


def _frame(seconds: float, live_s: float | None) -> tuple[float, tuple[float, float]]:
    """Where the audio starts, and the time axis. A live plot ends at 0, which is now."""
    return (0.0, (0.0, max(seconds, HOP_S))) if live_s is None else (-seconds, (-live_s, 0.0))


def waveform_figure(samples: Samples, mask: np.ndarray, live_s: float | None = None) -> Figure:
    """Each column is drawn from its lowest sample to its highest, which looks the same as drawing them all."""
    start_s, x_range = _frame(len(samples) / RATE, live_s)
    step = max(1, round((x_range[1] - x_range[0]) * RATE / _COLUMNS))
    columns = samples[: len(samples) // step * step].reshape(-1, step)
    extremes = np.column_stack([columns.min(axis=1), columns.max(axis=1)])
    extremes[1::2] = extremes[1::2, ::-1]  # up one column and down the next: half the strokes
    times = start_s + np.arange(len(columns)).repeat(2) * step / RATE
    peak = float(np.abs(extremes).max(initial=1e-4))
    height = 1.1 * peak if live_s is None else float(2 ** np.ceil(np.log2(max(peak, 0.03))))  # in steps, to hold still
    return Figure(
        "Waveform",
        "The sound as the microphone heard it, where 1 is full scale. The shaded stretches count as speech.",
        TIME,
        "Amplitude",
        (Series("", times, extremes.ravel(), colour=0),),
        spans=speech_spans(mask, start_s),
        x_range=x_range,
        y_range=(-height, height),
    )


def teo_figure(selection: Selection, live_s: float | None = None) -> Figure:
    start_s, x_range = _frame(len(selection.mask) * HOP_S, live_s)
    times = start_s + (np.arange(len(selection.mask)) + 0.5) * HOP_S
    top = 20 * float(np.ceil(selection.curve.max(initial=-40 if live_s else -110) / 20))
    bottom = max(top - 100, min(top - 40, 20 * float(np.floor(selection.curve.min(initial=0) / 20))))
    return Figure(
        "TEO energy",
        "Teager energy rises with both loudness and pitch. Frames above the threshold, which follows the room's"
        " noise, are kept as speech.",
        TIME,
        "Energy (dB)",
        (Series("Energy", times, selection.curve, colour=0), Series("Threshold", times, selection.threshold, colour=4)),
        spans=speech_spans(selection.mask, start_s),
        x_range=x_range,
        y_range=(top - 80 if live_s else bottom, top),
    )


def take_figure(samples: Samples) -> Figure:
    return waveform_figure(samples, Teo().select(samples).mask)
