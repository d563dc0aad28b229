"""How the evidence for each speaker grows as an utterance goes on."""

from collections.abc import Mapping

import numpy as np

from engine.errors import EngineError
from engine.figure import NEUTRAL, Figure, Series
from engine.recognizer import Recognizer
from engine.types import RATE, Analysis, Progress, Samples, no_progress

MOST_SPEAKERS = 5
_MOST_LOOKS = 24
_CLOSEST_LOOKS = RATE // 5


class RunningEvidence:
    """Each point is a real answer: the analysis of everything up to that time."""

    def __init__(self, recognizer: Recognizer, colours: Mapping[str, int]) -> None:
        self._recognizer, self._colours = recognizer, colours
        self._times: list[float] = []
        self._looks: list[np.ndarray] = []
        self._calibrated = False

    def add(self, analysis: Analysis) -> None:
        if analysis.opinions:
            self._calibrated = analysis.evidence is not None
            self._times.append(len(analysis.samples) / RATE)
            self._looks.append(analysis.scores if analysis.evidence is None else analysis.evidence)

    def figure(self, least_s: float = 0.0) -> Figure:
        """The time axis reaches at least to `least_s`, so that it holds still while the lines grow."""
        if not self._looks:
            raise EngineError("There was too little speech to follow.")
        names, times, values = self._recognizer.speakers, np.array(self._times), np.array(self._looks)
        span = np.array([0, max(least_s, times.max())])
        series = [
            Series(names[speaker], times, values[:, speaker], colour=self._colours.get(names[speaker], NEUTRAL))
            for speaker in np.argsort(-values[-1])[:MOST_SPEAKERS]
        ]
        caption = "Each speaker's score for all that had been said by that time."
        if self._calibrated and not self._recognizer.closed_set:
            line = np.full(2, self._recognizer.recipe.decision.unknown_line(len(names)))
            series.append(Series("Unknown line", span, line, "dashed", colour=NEUTRAL))
            caption += " A name is given only above the Unknown line, and only if no rival comes close."
        y_label = "Evidence (log odds)" if self._calibrated else "Score"
        return Figure("Evidence over time", caption, "Time (s)", y_label, tuple(series), x_range=(0, 1.02 * span[1]))


def evidence_figure(
    recognizer: Recognizer, samples: Samples, colours: Mapping[str, int], progress: Progress = no_progress
) -> Figure:
    """For an utterance that is over."""
    ends = np.linspace(0, len(samples), min(_MOST_LOOKS, len(samples) // _CLOSEST_LOOKS) + 2, dtype=int)[1:]
    running = RunningEvidence(recognizer, colours)
    for done, end in enumerate(ends):
        progress(done / len(ends), "Following the evidence")
        running.add(recognizer.analyse(samples[:end]))
    return running.figure()
