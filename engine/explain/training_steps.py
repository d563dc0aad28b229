"""A codebook's training, one iteration at a time."""

from collections.abc import Sequence

import numpy as np

from engine.dsp import voice
from engine.explain.projection import AXES, Plane
from engine.figure import NEUTRAL, Figure, Series
from engine.methods.codebook import Codebook
from engine.recipe import Recipe
from engine.training import hear
from engine.types import Branch, Progress, Recording, no_progress

_MOST_FRAMES = 3000


def codebook_branch(recipe: Recipe) -> Branch | None:
    return next((b for b in recipe.branches if isinstance(b.model, Codebook) and not b.transforms), None)


def training_steps(
    branch: Branch, name: str, recordings: Sequence[Recording], colour: int, progress: Progress = no_progress
) -> list[tuple[Figure, Figure]]:
    """The codewords and the objective after each iteration. `branch` comes from `codebook_branch`."""
    model = branch.model
    assert isinstance(model, Codebook)
    vectors = np.concatenate([hear(branch, (), voice.levelled(take.load())).vectors for take in recordings])
    vectors = vectors[:_MOST_FRAMES]
    model = model.sized_for(len(vectors)) if model.capped else model
    history = []
    for step in model.history(vectors):
        progress(0, "Training")
        history.append(step)
    plane = Plane.through(vectors)
    frames = plane.dots("Frames", vectors, NEUTRAL, most=1000)
    iterations, objective = np.arange(1, len(history) + 1), np.array([value for _, value in history])

    def figures(done: int) -> tuple[Figure, Figure]:
        centres, now = history[done][0], slice(done, done + 1)
        codewords = Figure(
            f"Codewords after iteration {done + 1}",
            f"The enrolled frames of {name}. Each iteration moves every codeword to the mean of the frames that"
            " belong to it.",
            *AXES,
            (frames, plane.marks(f"{len(centres)} codewords", centres, colour)),
        )
        curve = Figure(
            "Objective",
            "The squared distance from frames to their codewords, weighted by membership. Training ends when it"
            " settles. It can jump where a fuzzy trainer turns crisp, since the weights change.",
            "Iteration",
            "Mean weighted distance, J",
            (
                Series("", iterations, objective, colour=NEUTRAL),
                Series("", iterations[now], objective[now], "marks", colour=colour),
            ),
        )
        return codewords, curve

    return [figures(done) for done in range(len(history))]
