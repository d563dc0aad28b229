"""One frame of an utterance, close up."""

from dataclasses import dataclass, replace

import numpy as np

from engine.explain.memberships import Fit
from engine.explain.reasons import Reasons
from engine.figure import Figure, Note, Series
from engine.types import HOP, HOP_S, RATE, Samples

NEAREST = 5
_HEARD_S = 0.16  # a frame alone is only a click
_MARKED = 4  # the colour of the chosen frame


@dataclass(frozen=True)
class CloseUp:
    summary: str
    figures: dict[str, Figure]  # teo, memberships and scatter; for a frame that was kept, nearest


def sound_of(samples: Samples, step: int) -> Samples:
    """The frame with a little of its surroundings, faded in and out."""
    middle, reach = step * HOP + HOP // 2, round(_HEARD_S * RATE / 2)
    piece = samples[max(0, middle - reach) : middle + reach]
    return piece * np.sqrt(np.hanning(len(piece)), dtype=np.float32)


def close_up(answer: Reasons, fit: Fit, step: int, fuzziness: float | None) -> CloseUp:
    """`fuzziness` None keeps the model's own memberships."""
    time_s, selection, memberships = (step + 0.5) * HOP_S, answer.selection, fit.memberships(fuzziness)
    teo, over_time, scatter = answer.figures["teo"], fit.over_time(memberships), fit.scatter()
    summary = f"At {time_s:.2f} s the energy is {selection.curve[step]:.0f} dB"
    summary += f" and the threshold {selection.threshold[step]:.0f} dB. "
    figures = {
        "teo": _with_cursor(teo, time_s, teo.y_range or (-120, 0)),
        "memberships": _with_cursor(over_time, time_s, (0.5, len(fit.centres) + 0.5)),
        "scatter": scatter,
    }
    if not fit.mask[step]:
        return CloseUp(summary + "This frame was not kept as speech.", figures)
    frame = int(fit.mask[:step].sum())
    distances = np.sqrt(fit.distances()[:, frame])
    nearest = np.argsort(distances)[:NEAREST]
    shares, places = memberships[nearest, frame], -np.arange(len(nearest))
    figures["nearest"] = Figure(
        "Nearest codewords",
        f"The codewords of {fit.name} nearest to this frame, with their distances, and its membership of each.",
        "Membership",
        "",
        (Series("Membership", shares, places, "rows", colour=fit.colour),),
        notes=tuple(Note(float(x), float(y), f"{x:.2f}") for x, y in zip(shares, places, strict=True)),
        y_ticks=tuple((float(y), f"No. {i + 1} at {distances[i]:.1f}") for y, i in zip(places, nearest, strict=True)),
        x_range=(0, 1.3),
        y_range=(0.5 - len(nearest), 0.5),
    )
    here = fit.plane.place(fit.vectors[[frame]])
    spokes = np.vstack([point for centre in fit.plane.place(fit.centres[nearest[:3]]) for point in (here[0], centre)])
    marked = (
        Series("", spokes[:, 0], spokes[:, 1], colour=_MARKED),
        fit.plane.marks("This frame", fit.vectors[[frame]], _MARKED),
    )
    figures["scatter"] = replace(scatter, series=scatter.series + marked)
    return CloseUp(summary + f"Codeword {nearest[0] + 1} is nearest, with a membership of {shares[0]:.2f}.", figures)


def _with_cursor(figure: Figure, time_s: float, y_range: tuple[float, float]) -> Figure:
    cursor = Series("", np.full(2, time_s), np.array(y_range), colour=_MARKED)
    return replace(figure, series=(*figure.series, cursor))
