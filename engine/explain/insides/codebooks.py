"""How codebooks are trained, and how they tell speakers apart."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine import catalog
from engine.explain.insides.scene import Scene, stage_of
from engine.explain.insides.shapes import by_speaker
from engine.explain.projection import AXES, Plane
from engine.explain.signal import TIME
from engine.figure import NEUTRAL, Figure, Series
from engine.methods.codebook import Codebook, squared_distances
from engine.methods.pooling import frames_of
from engine.types import HOP_S

_MOST_LINES = 5


def _trainers(scene: Scene, own: Codebook) -> Iterator[tuple[str, Codebook]]:
    """Every trainer at the size of `own`, which keeps its other settings too."""
    methods = [method for method in catalog.methods("model") if issubclass(method.cls, Codebook)]
    for done, method in enumerate(methods):
        scene.progress(done / len(methods), f"Training with {method.label}")
        yield method.label, own if type(own) is method.cls else method.cls(size=own.size, seed=own.seed)


def _one_speaker(scene: Scene) -> tuple[Codebook, np.ndarray]:
    alone = replace(scene, voices={scene.names[0]: scene.voices[scene.names[0]]})
    trained = alone.trained(Codebook, "nfvq")[0]
    return stage_of(trained.branch, Codebook), frames_of(trained.takes(scene.voices[scene.names[0]]))


def objectives(scene: Scene) -> list[Figure]:
    own, vectors = _one_speaker(scene)
    figures, bars = [], []
    for place, (label, trainer) in enumerate(_trainers(scene, own)):
        centres, objective = zip(*trainer.history(vectors), strict=True)
        curve = Series("", np.arange(1, len(objective) + 1), np.array(objective), colour=place)
        caption = f"Training {own.size} codewords for {scene.names[0]}. {catalog.method_of(trainer).help}"
        figures.append(Figure(label, caption, "Iteration", "Mean weighted distance, J", (curve,)))
        fit = squared_distances(vectors, centres[-1]).min(axis=0).mean()
        bars.append(Series("", np.array([place]), np.array([fit]), "bars", colour=place))
    comparison = Figure(
        "The finished codebooks",
        "Each trainer's J weighs distances in its own way. This is one measure for all: to the nearest codeword.",
        "",
        "Mean squared distance",
        tuple(bars),
        x_ticks=tuple(enumerate(figure.title for figure in figures)),
    )
    return [*figures, comparison]


def clusters(scene: Scene) -> list[Figure]:
    own, vectors = _one_speaker(scene)
    plane, figures = Plane.through(vectors), []
    for label, trainer in _trainers(scene, replace(own, size=2)):
        *_, (centres, _) = trainer.history(vectors)
        cells = squared_distances(vectors, centres).argmin(axis=0)
        dots = [plane.dots(f"Cluster {cell + 1}", vectors[cells == cell], cell) for cell in np.unique(cells).tolist()]
        caption = f"The frames of {scene.names[0]} in two clusters, each frame coloured by its nearer centre."
        figures.append(Figure(label, caption, *AXES, (*dots, plane.marks("Centres", centres, 4))))
    return figures


def codewords(scene: Scene) -> list[Figure]:
    trained, speakers = scene.trained(Codebook, "nfvq")
    voices = {name: frames_of(trained.takes(scene.voices[name])) for name in scene.closest(speakers, 2)}
    plane = Plane.through(np.concatenate(list(voices.values())))
    dots = [plane.dots(name, vectors, scene.colour(name)) for name, vectors in voices.items()]
    marks = [
        plane.marks(
            f"Codewords: {name}", trained.learned["codebooks"][speakers.index(name), :, :-1], scene.colour(name)
        )
        for name in voices
    ]
    heard = plane.dots("Utterance", trained.hear(scene.samples).vectors, NEUTRAL)
    return [
        Figure(
            "Enrolled frames and codewords",
            f"{trained.label}, flattened to a plane. Voices that overlap here still differ in the other dimensions.",
            *AXES,
            (*dots, *marks),
        ),
        Figure("The utterance among the codewords", "Each frame is measured to the nearest.", *AXES, (heard, *marks)),
    ]


def distortions(scene: Scene) -> list[Figure]:
    trained, speakers = scene.trained(Codebook, "nfvq")
    speech = trained.hear(scene.samples)
    distances = stage_of(trained.branch, Codebook).frame_distortions(trained.learned, speech.vectors)
    totals, times = distances.cumsum(axis=1), (np.flatnonzero(speech.selection.mask) + 0.5) * HOP_S
    best = np.argsort(totals[:, -1])[:_MOST_LINES]
    lines = [Series(speakers[n], times, totals[n], colour=scene.colour(speakers[n])) for n in best]
    caption = f"How far the frames lie from each speaker's nearest codewords, by {trained.label}. The least wins."
    return [
        by_speaker(scene, "Distortion", caption, "Mean distance", speakers, distances.mean(axis=1), least=True),
        Figure("Accumulated distance", "The same distances, summed frame by frame.", TIME, "Distance", tuple(lines)),
    ]
