"""Word error rate over speaker turns: test clips are strung into a conversation, which Listen then follows."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

import numpy as np

from engine.audio.files import Replay
from engine.lab import conditions
from engine.lab.experiment import Experiment
from engine.lab.jobs import Bench
from engine.lab.metrics import word_error_rate
from engine.lab.results import Column, Table
from engine.lab.shares import Clip, random_for
from engine.live.listen import Listener
from engine.types import RATE, Progress
from engine.workers import Workers

_PAUSE = RATE // 2


def script(clips: Sequence[Clip], turns: int, seed: int) -> list[Clip]:
    """Up to `turns` of the clips, none twice, and nobody twice running."""
    shuffled = [clips[i] for i in random_for(seed, "conversation").permutation(len(clips))]
    return [next(own) for _, own in groupby(shuffled, lambda clip: clip.speaker)][:turns]


def _follow(bench: Bench, clips: Sequence[Clip], number: int, progress: Progress) -> list[str | None]:
    """Who a recipe hears speak, in order; None is any stranger."""
    condition, test_s = bench.probes[0]
    spoken = np.concatenate([np.pad(clip.samples[: round(test_s * RATE)], (0, _PAUSE)) for clip in clips])
    samples = conditions.under(condition, spoken.astype(np.float32), random_for(bench.seed, "conversation"))
    turns = Listener(bench.recognizers[number]).turns(Replay(samples, speed=None, block_s=1))
    return [turn.label if turn.stranger is None else None for turn in turns]


def table(
    experiment: Experiment, bench: Bench, clips: Sequence[Clip], pool: Workers, on_progress: Callable[[float], None]
) -> Table:
    def changes(names: Sequence[str | None]) -> list[str | None]:
        return [name for name, _ in groupby(names)]

    spoken = script(clips, experiment.turns, experiment.seed)
    reference = changes([clip.speaker if clip.speaker in bench.enrolment else None for clip in spoken])
    heard = dict(pool.map(partial(_follow, bench, spoken), range(len(bench.recipes)), on_progress))
    rows = []
    for variant in experiment.variants():
        output = changes(heard[bench.recipes.index(variant.recipe)])
        name = f"{variant.name}, {variant.value}" if variant.value else variant.name
        rows.append((name, len(reference), len(output), 100 * word_error_rate(reference, output)))
    return Table(
        "Turns",
        "Test clips of the first setting are joined into a conversation, which each recipe follows as Listen does. "
        "WER is the turns it gets wrong, misses or adds, over the turns spoken.",
        (Column("Recipe"), Column("Turns spoken", "d"), Column("Turns heard", "d"), Column("WER (%)", ".1f")),
        tuple(rows),
    )
