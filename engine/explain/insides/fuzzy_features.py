"""The fuzzy system that chooses features, and what it chose."""

from dataclasses import replace

import numpy as np

from engine.dsp import fuzzy, voice
from engine.errors import EngineError
from engine.explain.insides.scene import Scene
from engine.explain.signal import over_time
from engine.figure import NEUTRAL, Figure, Image, Note, Series
from engine.methods.fuzzy_select import FIXED_SYSTEMS, FuzzySelect
from engine.methods.mel import Mfcc
from engine.methods.pooling import standardise, standardiser
from engine.types import Speech

_PRESET = "fuzzy-features"
_MOST_NAMED = 5
_TITLES = {
    "mamdani-mom": "Mamdani, mean of maxima",
    "mamdani-centroid": "Mamdani, centroid",
    "sugeno-0": "Sugeno, order 0",
    "sugeno-1": "Sugeno, order 1",
}


def _names(scene: Scene, count: int) -> list[str]:
    features = scene.branch(FuzzySelect, _PRESET).features
    names = features.names() if isinstance(features, Mfcc) else []
    return names if len(names) == count else [str(n + 1) for n in range(count)]


def _speakers(scene: Scene) -> list[np.ndarray]:
    """Everyone's frames, as the selection meets them."""

    def takes(done: int, name: str) -> list[Speech]:
        scene.progress(done / len(scene.voices), "Measuring the features")
        return [scene.heard_by(FuzzySelect, _PRESET, voice.levelled(take.load())) for take in scene.voices[name]]

    return FuzzySelect.frames(takes(done, name) for done, name in enumerate(scene.voices))


def feature_map(scene: Scene) -> list[Figure]:
    vectors = scene.branch(FuzzySelect, _PRESET).features.extract(scene.samples, scene.every_frame)
    scaled = np.clip(standardise(vectors, standardiser(vectors)), -3, 3)
    caption = "Every feature that there is to choose from, each on its own scale. Δ is a slope, and E the log energy."
    figure = over_time(f"All {vectors.shape[1]} features", caption, "Feature", scaled, "Deviations from the mean")
    ticks = list(enumerate(_names(scene, vectors.shape[1]), 1))
    return [replace(figure, y_ticks=tuple(ticks[:: -(-len(ticks) // 13)]))]


def _sets(title: str, caption: str, x_label: str, centres: np.ndarray, widths: np.ndarray | float) -> Figure:
    curves = fuzzy.memberships(fuzzy.OUTPUTS, centres, widths).T
    series = tuple(Series(name, fuzzy.OUTPUTS, curve) for name, curve in zip(fuzzy.SET_NAMES, curves, strict=True))
    return Figure(title, caption, x_label, "Membership", series)


def sets(scene: Scene) -> list[Figure]:
    example, ticks = (np.array([0.8]), np.array([0.3])), tuple(enumerate(fuzzy.SET_NAMES))
    answers = [
        Series(_TITLES[key], FIXED_SYSTEMS[key](*example).repeat(2), np.array([0, 1]), "dashed")
        for key in ("mamdani-mom", "mamdani-centroid")
    ]
    return [
        _sets("Fuzzy sets", "Both inputs have these three.", "Relevance or redundancy", fuzzy.CENTRES, fuzzy.WIDTH),
        Figure(
            "The nine rules",
            "A feature is useful when it tells the speakers apart and repeats none that is already chosen.",
            "Relevance",
            "Redundancy",
            image=Image(fuzzy.RULES, (-0.5, 2.5), (-0.5, 2.5), "Usefulness"),
            notes=tuple(Note(x, y, f"{value:g}") for (x, y), value in np.ndenumerate(fuzzy.RULES)),
            x_ticks=ticks,
            y_ticks=ticks,
        ),
        Figure(
            "One Mamdani inference",
            "For relevance 0.8 and redundancy 0.3. Each rule clips its output set, and the outline gives one number.",
            "Usefulness",
            "Membership",
            (Series("All the rules", fuzzy.OUTPUTS, fuzzy.mamdani_output(*example)[0]), *answers),
        ),
    ]


def _surface(title: str, inference: fuzzy.Inference) -> Figure:
    values, edges = fuzzy.surface(inference), (-fuzzy.GRID[1] / 2, 1 + fuzzy.GRID[1] / 2)
    caption = (
        f"Usefulness for every pair of inputs. Smoothness is {fuzzy.smoothness(values):.1f}, where a plane has 100."
    )
    return Figure(title, caption, "Relevance", "Redundancy", image=Image(values, edges, edges, "Usefulness"))


def _in_relief(title: str, inference: fuzzy.Inference) -> Figure:
    """The surface as a wire mesh, seen from the corner where usefulness is least."""
    relevance, redundancy = np.meshgrid(fuzzy.GRID, fuzzy.GRID, indexing="ij")
    points = np.stack([relevance + 0.6 * (redundancy - 1), fuzzy.surface(inference) + 0.4 * (1 - redundancy)])
    wires = np.concatenate([points, points.transpose(0, 2, 1)], axis=1)
    x, y = np.pad(wires, ((0, 0), (0, 0), (0, 1)), constant_values=np.nan).reshape(2, -1)
    axes = Series("", np.array([-0.6, 0, 1, 1]), np.array([0.4, 0, 0, 1]), colour=NEUTRAL)
    return Figure(
        f"{title}, in relief",
        "Height is usefulness. Redundancy falls from the front edge to the back.",
        "Relevance",
        "Usefulness at the front edge",
        (axes, Series("", x, y, colour=0)),
        x_ticks=((0, "0"), (0.5, "0.5"), (1, "1")),
        y_ticks=((0, "0"), (0.5, "0.5"), (1, "1")),
    )


def surfaces(scene: Scene) -> list[Figure]:
    reliefs = [_in_relief(_TITLES[key], FIXED_SYSTEMS[key]) for key in ("mamdani-mom", "sugeno-0")]
    return reliefs + [_surface(_TITLES[key], FIXED_SYSTEMS[key]) for key in _TITLES]


def anfis(scene: Scene) -> list[Figure]:
    system, errors = scene.stage(FuzzySelect, _PRESET).learn(_speakers(scene))
    if not len(errors):
        raise EngineError("ANFIS learns what tells speakers apart, so it needs two of them. Enrol another.")
    caption = "How far its usefulness is from what a feature really adds to the margin between these speakers."
    return [
        _surface("What ANFIS learned", system),
        Figure("Training error", caption, "Epoch", "RMS error", (Series("", np.arange(1, len(errors) + 1), errors),)),
        _sets("Sets of relevance", "After training.", "Relevance", system.centres[0], system.widths[0]),
        _sets("Sets of redundancy", "After training.", "Redundancy", system.centres[1], system.widths[1]),
    ]


def ranking(scene: Scene) -> list[Figure]:
    select = scene.stage(FuzzySelect, _PRESET)
    ranked = select.ranking(_speakers(scene))
    places = np.arange(1, len(ranked["order"]) + 1)
    names = [_names(scene, len(places))[feature] for feature in ranked["order"]]
    groups = ("Kept", places <= select.keep, 0), ("Dropped", places > select.keep, NEUTRAL)
    relevance, redundancy, usefulness = ranked["relevance"], ranked["redundancy"], ranked["usefulness"]
    alone = " With one speaker, no feature is relevant yet." * (len(scene.voices) == 1)
    return [
        Figure(
            "Feature ranking",
            f"By {_TITLES.get(select.inference, 'ANFIS')}. Kept, in order: {', '.join(names[: select.keep])}.{alone}",
            "Order chosen",
            "Usefulness",
            tuple(Series(label, places[own], usefulness[own], "bars", colour=colour) for label, own, colour in groups),
        ),
        Figure(
            "The two inputs",
            "Relevance is how well a feature separates the speakers; redundancy, its likeness to an earlier one.",
            "Relevance",
            "Redundancy when chosen",
            tuple(
                Series(label, relevance[own], redundancy[own], "marks", colour=colour) for label, own, colour in groups
            ),
            notes=tuple(Note(relevance[n], redundancy[n] + 0.04, name) for n, name in enumerate(names[:_MOST_NAMED])),
        ),
    ]
