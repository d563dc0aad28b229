"""The closest voices as bars, best first."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from engine.figure import NEUTRAL, Figure, Note, Series
from engine.types import Analysis, Opinion

MOST_BARS = 6
_FEWEST_PLACES = 3  # so that one speaker's bar does not fill the plot
_ROOM_FOR_NUMBERS = 0.35  # as a share of the longest bar


def codebook_opinion(analysis: Analysis) -> Opinion | None:
    """The one that the bars show. Where several codebooks vote, no single one's distortions tell the story."""
    opinions = [opinion for opinion in analysis.opinions if opinion.match.distortions is not None]
    return opinions[0] if len(opinions) == 1 else None


def ranked_bars(
    figure: Figure, ranking: Sequence[tuple[str, float]], colours: Mapping[str, int], floor: float = 0.0
) -> Figure:
    """Fills an empty `figure` with a bar for each name, from the top down. They start at `floor`."""
    rows = [(-place, name, value) for place, (name, value) in enumerate(ranking)]
    ends = [floor, *(value for _, value in ranking)]
    low, high = min(ends), max(ends)
    return replace(
        figure,
        series=tuple(
            Series(name, np.array([x]), np.array([y]), "rows", np.array([floor]), colour=colours.get(name, NEUTRAL))
            for y, name, x in rows
        ),
        notes=tuple(Note(max(x, floor), y, f"{x:#.3g}".rstrip(".")) for y, _, x in rows),
        y_ticks=tuple((y, name) for y, name, _ in rows),
        x_range=(low, high + _ROOM_FOR_NUMBERS * (high - low or 1)),
        y_range=(0.5 - max(len(rows), _FEWEST_PLACES), 0.5),
    )


def best_of(speakers: Sequence[str], values: np.ndarray, count: int, least: bool = False) -> list[tuple[str, float]]:
    """`least` says that lower is better."""
    order = np.argsort(values if least else -values, kind="stable")[:count]
    return [(speakers[index], float(values[index])) for index in order if np.isfinite(values[index])]


def bars_figure(analysis: Analysis, colours: Mapping[str, int]) -> Figure:
    opinion = codebook_opinion(analysis)
    if opinion is not None and (distortions := opinion.match.distortions) is not None:
        ranking, floor = best_of(analysis.speakers, distortions, MOST_BARS, least=True), 0.0
        title, x_label = "Distortion", "Mean distance"
        caption = f"How far the frames lie from each speaker's nearest codewords, on average, by {opinion.label}."
        caption += " The shortest bar is the closest voice."
    else:
        ranking = best_of(analysis.speakers, analysis.scores, MOST_BARS)
        scores = [score for _, score in ranking] or [0.0]
        floor = scores[-1] - 0.25 * (scores[0] - scores[-1] or 1)
        title, x_label, caption = "Scores", "Score", "How well the utterance fits each speaker. Longer is better."
    if len(ranking) < len(analysis.speakers):
        title += f": best {len(ranking)} of {len(analysis.speakers):,}"
    return ranked_bars(Figure(title, caption, x_label, ""), ranking, colours, floor)
