"""Running an experiment: the one call behind the Lab page and `spkgui evaluate`."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from engine.errors import EngineError
from engine.lab import conversation, figures, tables
from engine.lab.cautions import UNWEIGHED, has_unweighed_branch
from engine.lab.cells import Cell, Grid, Setting
from engine.lab.command import command_line, settings_table
from engine.lab.corpus import Corpus
from engine.lab.experiment import Experiment
from engine.lab.jobs import NOBODY, TRIAL, Bench
from engine.lab.results import Results
from engine.lab.split import Fold, Split, split
from engine.methods.network import Network
from engine.presets import PRESETS
from engine.recipe import Recipe
from engine.recognizer import runnable
from engine.types import Branch, Progress, no_progress
from engine.words import counted
from engine.workers import Workers

MAX_SCORES = 100_000_000  # of four bytes each
_READING = 0.08  # of the progress bar


@dataclass(frozen=True)
class _Stretch:
    """A part of the progress bar."""

    progress: Progress
    start: float
    length: float

    def part(self, start: float, length: float) -> "_Stretch":
        return _Stretch(self.progress, self.start + start * self.length, length * self.length)

    def counting(self, total: int, text: str) -> Callable[[float], None]:
        """`text` takes the number of the job in hand, and the total."""
        return lambda done: self.progress(
            self.start + self.length * done / total, text.format(min(int(done) + 1, total), total)
        )


def evaluate(
    corpus: Corpus,
    experiment: Experiment,
    progress: Progress = no_progress,
    *,
    network: Network | None = None,
    workers: int | None = None,
) -> Results:
    """All but the timings follow from the audio and the experiment, however many `workers` there are.

    The workers are spawned processes, so a script must call this under `if __name__ == "__main__"`.
    """
    started, whole = time.monotonic(), _Stretch(progress, 0, 1)
    cells: list[Cell] = []
    conversations = []
    with Workers(workers) as pool:
        divided = split(corpus, experiment, pool, lambda done: progress(_READING * done, "Reading the speech"))
        _refuse_too_many_scores(experiment, divided)
        trainings = list(product(divided.folds, experiment.enrol_seconds))
        for i, (fold, enrol_s) in enumerate(trainings):
            stretch = whole.part(_READING, 0.98 - _READING).part(i / len(trainings), 1 / len(trainings))
            bench = _bench(experiment, fold, enrol_s, network)
            training_s = _train(bench, network, pool, stretch.part(0, 0.4))
            cells += _test(experiment, bench, fold, training_s, pool, stretch.part(0.4, 0.55))
            if experiment.turns and not i:
                on_progress = stretch.part(0.95, 0.05).counting(len(bench.recipes), "Following the conversation")
                conversations.append(conversation.table(experiment, bench, fold.clips, pool, on_progress))
    progress(0.98, "Working out the results")
    grid = Grid(cells, experiment.sweep.label if experiment.sweep else "")
    first = cells[0]
    counts = [f"{counted(len(first.speakers), 'speaker')} enrolled", counted(len(first.truth), "test clip")]
    counts[1:1] = [counted(len(divided.strangers), "stranger")] if divided.strangers else []
    return Results(
        experiment,
        summary=", ".join(counts),
        notes=(*divided.notes, *_unweighed(experiment), *_unheard(grid)),
        tables=(*tables.of(grid, experiment), *conversations, *tables.of_duplicates(divided.duplicates)),
        figures=tuple(figures.of(grid)),
        settings=settings_table(corpus, experiment, network, divided.strangers),
        command=command_line(corpus, experiment, network),
        seconds=time.monotonic() - started,
        unreadable=divided.unreadable,
    )


def _refuse_too_many_scores(experiment: Experiment, divided: Split) -> None:
    lists = experiment.variants(), experiment.conditions, experiment.enrol_seconds, experiment.test_seconds
    scores = np.prod([*map(len, lists)]) * sum(len(fold.clips) * len(fold.enrolment) for fold in divided.folds)
    if scores > MAX_SCORES:
        raise EngineError(f"That makes {scores:,} scores, and {MAX_SCORES:,} is the most. Use fewer speakers or tests.")


def _bench(experiment: Experiment, fold: Fold, enrol_s: float, network: Network | None) -> Bench:
    return Bench(
        recipes=tuple(dict.fromkeys(variant.recipe for variant in experiment.variants())),
        enrolment=fold.enrolment,
        enrol_s=enrol_s,
        network_path=network.path if network else None,
        closed_set=not experiment.strangers,
        seed=experiment.seed,
        probes=tuple(product(experiment.conditions, experiment.test_seconds)),
        cache={},
    )


def _train(bench: Bench, network: Network | None, pool: Workers, stretch: _Stretch) -> dict[Recipe, float]:
    """Fills the bench's cache, training each distinct branch once. Gives each recipe's processor seconds."""

    def branches(recipe: Recipe) -> list[Branch]:
        return [replace(branch, only_in_doubt=False) for branch in runnable(recipe, network)]

    needed = bench.recipes if bench.closed_set else (*bench.recipes, PRESETS["default"])
    jobs = {branch: (recipe, number) for recipe in needed for number, branch in enumerate(branches(recipe))}
    seconds = {}
    on_progress = stretch.counting(len(jobs), "Training model {} of {}")
    for number, (entries, cpu_s) in pool.map(bench.train_branch, jobs.values(), on_progress):
        bench.cache.update(entries)
        seconds[list(jobs)[number]] = cpu_s
    return {recipe: sum(seconds[branch] for branch in branches(recipe)) for recipe in bench.recipes}


def _test(
    experiment: Experiment, bench: Bench, fold: Fold, training_s: dict[Recipe, float], pool: Workers, stretch: _Stretch
) -> Iterator[Cell]:
    speakers, count = tuple(fold.enrolment), len(bench.recipes)
    sizes = dict(pool.map(bench.codebook_sizes, range(count), stretch.part(0, 0).counting(count, "Testing")))
    trials = np.zeros((len(bench.probes), count, len(fold.clips)), TRIAL)
    scores = np.zeros((*trials.shape, len(speakers)), np.float32)
    for number, answer in pool.map(bench.test, fold.clips, stretch.counting(len(fold.clips), "Testing clip {} of {}")):
        trials[:, :, number], scores[:, :, number] = answer
    truth = np.array(
        [speakers.index(clip.speaker) if clip.speaker in fold.enrolment else NOBODY for clip in fold.clips]
    )
    sessions = np.array([clip.session for clip in fold.clips])
    for variant, (p, probe) in product(experiment.variants(), enumerate(bench.probes)):
        r = bench.recipes.index(variant.recipe)
        setting = Setting(fold.train_session, bench.enrol_s, variant.value, *probe)
        measured = trials[p, r], scores[p, r], training_s[variant.recipe], tuple(sizes[r])
        yield Cell(variant.name, setting, speakers, truth, sessions, *measured)


def _unweighed(experiment: Experiment) -> list[str]:
    names = dict.fromkeys(variant.name for variant in experiment.variants() if has_unweighed_branch(variant.recipe))
    return [f"{', '.join(names)}: {UNWEIGHED}"] if names else []


def _unheard(grid: Grid) -> list[str]:
    cells = grid.of(grid.recipes[0])
    unheard = sum(np.count_nonzero(cell.trials["best"] == NOBODY) for cell in cells)
    trials = sum(len(cell.trials) for cell in cells)
    note = f"No voice was heard in {unheard} of each recipe's {trials} trials. They count as errors."
    return [note] if unheard else []
