"""Who spoke when, as a lane for each voice."""

from collections.abc import Iterable, Mapping

import numpy as np

from engine.figure import NEUTRAL, Figure, Series

_FEWEST_LANES = 4  # so that the first voice's lane does not fill the plot


def timeline_figure(
    turns: Iterable[tuple[float, float, str]], colours: Mapping[str, int], x_range: tuple[float, float], most_lanes: int
) -> Figure:
    """`turns` are (start, end, label). Lanes keep the order in which voices were first heard."""
    lanes: dict[str, list[tuple[float, float]]] = {}
    for start_s, end_s, label in turns:
        lanes.setdefault(label, []).append((start_s, end_s))
    latest = set(sorted(lanes, key=lambda label: lanes[label][-1][1])[-most_lanes:])
    series = []
    for place, label in enumerate(label for label in lanes if label in latest):
        starts, ends = np.array(lanes[label]).T
        series.append(
            Series(label, ends, np.full(len(ends), -place), "rows", starts, colour=colours.get(label, NEUTRAL))
        )
    return Figure(
        "Who spoke when" + (f": the last {most_lanes} voices" if len(lanes) > most_lanes else ""),
        "Each bar is a turn. A numbered Unknown is not enrolled: click it to hear it and give it a name. Plain Unknown"
        " is speech that was too short or unclear to tell whose it was.",
        "Time (s)",
        "",
        tuple(series),
        y_ticks=tuple((-place, lane.label) for place, lane in enumerate(series)) or ((0, ""),),
        x_range=x_range,
        y_range=(0.5 - max(len(series), _FEWEST_LANES), 0.5),
    )
