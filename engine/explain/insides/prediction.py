"""Linear prediction: its poles, its cepstra and their fusion."""

from dataclasses import replace

import numpy as np

from engine import catalog
from engine.dsp import lpc
from engine.dsp.frames import decibels
from engine.explain.insides.scene import MOST_SPEAKERS, Scene
from engine.explain.insides.shapes import FREQUENCY, MOST_ROWS, by_speaker
from engine.explain.signal import TIME, over_time
from engine.figure import NEUTRAL, Figure, Image, Note, Series
from engine.methods.fusion import Borda, Probability, SoongRosenberg, Vote, standardised
from engine.methods.lp_cepstra import LpCepstra
from engine.methods.selectors import LpFrames
from engine.presets import PRESETS
from engine.types import HOP_S, Fusion

_UNITS: dict[Fusion, str] = {
    SoongRosenberg(False): "Distance",
    Probability(False): "Share",
    Vote(): "Votes",
    Borda(): "Points",
}
_FORMS = {
    "CEP": "The cepstrum of the all-pole model.",
    "ACW": "Every pole counts alike, which a channel disturbs less.",
    "PFL": "The early coefficients, which a channel moves most, count for less.",
    "MRACW": "ACW less its mean over the clip.",
    "MRPFL": "PFL less its mean over the clip.",
    "PFMRCEP": "CEP less its mean with the sharp poles blunted, which leaves more of the voice.",
    "PFMRACW": "ACW less its mean with the sharp poles blunted.",
}


def poles(scene: Scene) -> list[Figure]:
    selector = scene.stage(LpFrames, "lbg")
    predictors = selector.predictors(scene.samples)
    roots, kept = lpc.poles(predictors), selector.select(scene.samples).mask
    sharp, own = selector.are_formants(roots), roots[scene.loudest_step]
    counted = selector.are_formants(own) | selector.are_formants(own.conj())
    circle, upper = np.exp(2j * np.pi * np.linspace(0, 1, 121)), np.exp(1j * np.linspace(0, np.pi, 257))
    blunt = lpc.pulled_in(own[None], radius := scene.stage(LpCepstra, "lbg").pole_radius)[0]
    envelopes = [
        Series(label, selector.hertz(upper), -decibels(np.abs(np.fft.rfft(np.append(1, -predictor), 512)) ** 2))
        for label, predictor in (("As fitted", predictors[scene.loudest_step]), (f"Poles within {radius:g}", blunt))
    ]
    times = np.broadcast_to((np.arange(len(roots))[:, None] + 0.5) * HOP_S, roots.shape)

    def formants(label: str, frames: np.ndarray, colour: int) -> Series:
        shown = sharp & frames[:, None]
        return Series(label, times[shown], selector.hertz(roots[shown]), "dots", colour=colour)

    return [
        Figure(
            "Poles of the loudest frame",
            "A pole's angle is a frequency. The nearer it lies to the unit circle, the sharper that resonance.",
            "Real part",
            "Imaginary part",
            (
                Series("", circle.real, circle.imag, colour=NEUTRAL),
                Series("", selector.radius * circle.real, selector.radius * circle.imag, "dashed", colour=NEUTRAL),
                Series("Formants", own.real[counted], own.imag[counted], "marks", colour=0),
                Series("Other poles", own.real[~counted], own.imag[~counted], "marks", colour=1),
            ),
            square=True,
        ),
        Figure(
            "Its spectral envelope",
            "Pole filtering blunts the formants, so that a mean over frames holds more channel and less voice.",
            FREQUENCY,
            "Gain (dB)",
            tuple(envelopes),
        ),
        Figure(
            "Sharp poles over time",
            f"They trace the formants. A loud frame with {selector.formants} or more is kept.",
            TIME,
            FREQUENCY,
            (formants("Kept", kept, 0), formants("Dropped", ~kept, NEUTRAL)),
        ),
    ]


def cepstra(scene: Scene) -> list[Figure]:
    features = scene.stage(LpCepstra, "lbg")
    forms = {kind: replace(features, kind=kind).extract(scene.samples, scene.every_frame) for kind in _FORMS}
    return [over_time(kind, _FORMS[kind], "Coefficient", vectors, "Value") for kind, vectors in forms.items()]


def fusion(scene: Scene) -> list[Figure]:
    branches, speakers = scene.recognizer.branches, list(scene.recognizer.speakers)
    if len(branches) < 2 or not scene.own(LpCepstra):
        branches, speakers = tuple(map(scene.train, PRESETS["lp-fusion"].branches)), scene.names[:MOST_SPEAKERS]
    opinions = [branch.opinion(scene.samples) for branch in branches]
    scores = np.array([standardised(opinion.match.scores) for opinion in opinions])
    ranks, shown = np.argsort(np.argsort(-scores)) + 1, np.argsort(-scores.mean(axis=0))[:MOST_ROWS][::-1]
    table = Figure(
        "What each feature thinks",
        "Each speaker's rank by each feature, shaded by the score.",
        "Feature",
        "",
        image=Image(scores[:, shown], (-0.5, len(scores) - 0.5), (-0.5, len(shown) - 0.5), "Standardised score"),
        notes=tuple(Note(x, y, str(rank)) for (x, y), rank in np.ndenumerate(ranks[:, shown])),
        x_ticks=tuple((x, opinion.label.split(" + ")[0]) for x, opinion in enumerate(opinions)),
        y_ticks=tuple((y, speakers[index]) for y, index in enumerate(shown)),
    )
    figures = [table]
    for way, unit in _UNITS.items():
        method, least = catalog.method_of(way), isinstance(way, SoongRosenberg)
        figures.append(by_speaker(scene, method.label, method.help, unit, speakers, abs(way.fuse(opinions)), least))
    return figures
