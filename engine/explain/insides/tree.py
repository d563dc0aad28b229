"""The voice source, the tree that splits on it, and the networks at its leaves."""

import numpy as np

from engine.dsp import pitch, source
from engine.errors import EngineError
from engine.explain.insides.scene import Scene
from engine.explain.insides.shapes import MOST_ROWS, TIME_MS, level, milliseconds, segments
from engine.explain.signal import TIME
from engine.figure import NEUTRAL, Figure, Note, Series
from engine.methods.fuzzy_tree import LEAF, FuzzyTree, leaves_of, network_at
from engine.methods.perceptron import Mlp
from engine.types import RATE, Arrays
from engine.words import shortened

_MOST_NAMED = 4
_MOST_LABELLED_LEAVES = 8


def _voiced_track(scene: Scene) -> tuple[pitch.Track, int]:
    """The track, and its most regular voiced segment."""
    track = pitch.track(scene.samples)
    if not track.voiced.any():
        raise EngineError("Nothing in this clip has a pitch. Speak aloud, not in a whisper.")
    return track, int((track.correlations.max(axis=1) * track.voiced).argmax())


def pitch_steps(scene: Scene) -> list[Figure]:
    track, shown = _voiced_track(scene)
    lags_ms, curve, peak = pitch.LAGS * 1000 / RATE, track.correlations[shown], track.lags[shown] == pitch.LAGS
    times, hertz = track.times_s[track.voiced], track.hertz[track.voiced]
    crossings = pitch.zero_crossings(track.segments) * RATE / pitch.SEGMENT
    return [
        Figure(
            "A voiced segment",
            f"The waveform at {track.times_s[shown]:.2f} s repeats with every beat of the vocal folds.",
            TIME_MS,
            "Amplitude",
            (Series("", milliseconds(pitch.SEGMENT), track.segments[shown]),),
        ),
        Figure(
            "Correlation",
            "How like itself the segment is after each lag. The first peak near the highest is the period.",
            "Lag (ms)",
            "Correlation",
            (Series("", lags_ms, curve), Series(f"{track.hertz[shown]:.0f} Hz", lags_ms[peak], curve[peak], "marks")),
        ),
        Figure(
            "Pitch track",
            "The pitch of each voiced segment.",
            TIME,
            source.NAMES[0],
            (Series("", times, hertz, "dots"), level("Median", 0, scene.seconds, float(np.median(hertz)))),
        ),
        Figure(
            "Zero crossings",
            "A voiced segment is loud, correlates well and crosses zero seldom.",
            TIME,
            "Crossings a second",
            (
                Series("", track.times_s, crossings, colour=NEUTRAL),
                Series("Voiced", times, crossings[track.voiced], "dots", colour=0),
                level("Limit", 0, scene.seconds, pitch.MOST_CROSSINGS_HZ),
            ),
        ),
    ]


def pulses(scene: Scene) -> list[Figure]:
    track, shown = _voiced_track(scene)
    row, length = track.voiced[:shown].sum(), track.lags[shown]
    period = source.residual_periods(track.segments[track.voiced], track.lags[track.voiced])[row, :length]
    times, features = source.source_features(scene.samples)
    measured = ", ".join(f"{name} {value:.2g}" for name, value in zip(source.NAMES[1:], features[row, 1:], strict=True))

    def tracks(title: str, caption: str, y_label: str, *columns: int) -> Figure:
        series = tuple(Series(source.NAMES[column], times, features[:, column], "dots") for column in columns)
        return Figure(title, caption, TIME, y_label, series)

    return [
        Figure(
            "One period of the LP residual",
            f"What is left when the vocal tract is filtered out. {measured}.",
            TIME_MS,
            "Amplitude",
            (Series("", milliseconds(length), period), level("Mean size", 0, length * 1000 / RATE, abs(period).mean())),
        ),
        tracks("Width", "How long the positive pulse lasts.", "Milliseconds", 1),
        tracks("Peak-to-average ratio", "Each pulse's peak over the period's mean size.", "Ratio", 2, 3),
        tracks("Skew", "Whether each pulse leans early or late.", "Skew", 4, 5),
    ]


def _places(tree: Arrays) -> np.ndarray:
    """Each node's (x, y): leaves side by side, and a parent above the middle of its children."""
    places, leaves = np.zeros((len(tree["features"]), 2)), iter(range(len(tree["features"])))

    def place(node: int, depth: int) -> float:
        children = [] if tree["features"][node] == LEAF else tree["children"][node]
        places[node] = np.mean([place(child, depth + 1) for child in children] or [next(leaves)]), -depth
        return float(places[node, 0])

    place(0, 0)
    return places


def _node_text(tree: Arrays, node: int, speakers: list[str]) -> str:
    if (feature := tree["features"][node]) != LEAF:
        return f"{source.NAMES[feature]} > {tree['boundaries'][node]:.3g}?"
    names = [shortened(speakers[index], 16) for index in np.flatnonzero(tree["members"][node])]
    return "\n".join(names) if len(names) <= _MOST_NAMED else f"{len(names)} speakers"


def _tree_figure(tree: Arrays, taken: np.ndarray, speakers: list[str]) -> Figure:
    places, leaves = _places(tree), leaves_of(tree)
    parents = np.flatnonzero(tree["features"] != LEAF)
    branches = segments("", places[parents.repeat(2)], places[tree["children"][parents].ravel()], NEUTRAL)
    labelled = range(len(places)) if len(leaves) <= _MOST_LABELLED_LEAVES else taken
    notes = [
        Note(places[node, 0], places[node, 1] + (-0.5 if node in leaves else 0.2), _node_text(tree, node, speakers))
        for node in labelled
    ]
    caption = "Yes goes right. A speaker near a boundary is on both sides; a leaf's network chooses among its speakers."
    if len(leaves) == 1:
        caption = "These voices are too few or too alike to split, so one network chooses among them all."
    return Figure(
        "The tree",
        caption,
        "",
        "Level",
        (
            branches,
            Series("", places[:, 0], places[:, 1], "dots", colour=NEUTRAL),
            Series("", places[taken, 0], places[taken, 1], colour=4),
            Series("Path taken", places[taken, 0], places[taken, 1], "marks", colour=4),
        ),
        notes=tuple(notes),
        x_ticks=tuple((float(places[leaf, 0]), f"Leaf {places[leaf, 0] + 1:.0f}") for leaf in leaves),
        y_ticks=tuple((y, f"{abs(y):.0f}") for y in np.unique(places[:, 1]).tolist()),
        x_range=(-0.6, len(leaves) - 0.4),
        y_range=(places[:, 1].min() - 1, 0.5),
    )


def _split_figure(scene: Scene, tree: Arrays, node: int, heard: np.ndarray | None, speakers: list[str]) -> Figure:
    splits = tree["features"][node] != LEAF
    feature = tree["features"][node] if splits else 0
    ends = tree["intervals"][:, feature]
    members = [speakers[index] for index in np.flatnonzero(tree["members"][node] & np.isfinite(ends[:, 0]))]
    shown = [name for name in scene.names if name in members][:MOST_ROWS]
    shown.sort(key=lambda name: ends[speakers.index(name)].sum())
    rows = [
        Series("", own[1:], np.array([y]), "rows", own[:1], colour=scene.colour(name))
        for y, name in enumerate(shown)
        for own in [ends[speakers.index(name)]]
    ]
    height = np.array([-0.5, len(shown) - 0.5])
    if splits:
        rows.append(Series("Boundary", np.full(2, tree["boundaries"][node]), height, "dashed", colour=NEUTRAL))
    if heard is not None:
        rows.append(Series("Utterance", np.full(2, heard[feature]), height, colour=4))
    return Figure(
        f"{'Split on ' * bool(splits)}{source.NAMES[feature]}",
        "Each speaker's usual range. One that crosses a boundary joins both children.",
        source.NAMES[feature],
        "",
        tuple(rows),
        y_ticks=tuple(enumerate(shown)),
    )


def path(scene: Scene) -> list[Figure]:
    trained, speakers = scene.trained(FuzzyTree, "fuzzy-tree")
    tree, details = trained.learned, trained.opinion(scene.samples).match.details
    splits = [
        _split_figure(scene, tree, n, details.get("source"), speakers) for n in details["path"][:-1].tolist() or [0]
    ]
    return [_tree_figure(tree, details["path"], speakers), *splits]


def training(scene: Scene) -> list[Figure]:
    trained = scene.trained(Mlp, "fuzzy-tree")[0]
    networks = {"": trained.learned}
    if isinstance(trained.branch.model, FuzzyTree):
        across = _places(tree := trained.learned)[:, 0]
        largest = sorted(leaves_of(tree), key=lambda leaf: -tree["members"][leaf].sum())[:_MOST_LABELLED_LEAVES]
        networks = {f"Leaf {across[leaf] + 1:.0f}": network_at(tree, leaf) for leaf in sorted(largest, key=across.item)}
    curves = {label: network["curve"] for label, network in networks.items() if len(network["curve"]) > 1}
    if not curves:
        raise EngineError("A network trains only where two voices are alike enough to share it. Enrol more speakers.")

    def series(column: int) -> tuple[Series, ...]:
        return tuple(Series(label, np.arange(len(curve)), curve[:, column]) for label, curve in curves.items())

    rule = "The rate grows by 5% after a step that lowers the error. One that raises it by 4% is undone, and costs 30%."
    return [
        Figure(
            "Training error", "How badly the network names its training frames.", "Epoch", "Cross-entropy", series(0)
        ),
        Figure("Learning rate", rule, "Epoch", "Rate", series(1)),
    ]
