"""Puts each clip that was heard to groups of enrolled speakers, and tells how the evidence fares on them."""

from collections import Counter, defaultdict

import numpy as np
import scenes
import weights
from hearing import Heard
from weights import Trial

from engine.methods import evidence
from engine.methods.decision import Decision
from engine.methods.encoder import kinship
from engine.types import Arrays

GROUP_SIZES = (1, 2, 3, 5, 10, 20, 45)
CAPTURE_REPEATS = 4  # few groups hold just one of those who share a capture, and they are the ones at risk
FOLDS = 3


def _of_group(details: Arrays, group: np.ndarray) -> Arrays:
    """An encoder's details, had only these been enrolled."""
    own = {key: details[key][group] for key in ("cosines", "speakers", "shared_colour", "shared_hum")}
    return details | own | {"kinship": kinship(details["voices"][group, 0])}


def _columns(name: str, details: Arrays, group: np.ndarray) -> evidence.Columns:
    if name == "nfvq":
        return evidence.codebook_columns(
            details["distortions"][group], details["training_distortions"][group], details["strangers"]
        )
    return evidence.encoder_columns(_of_group(details, group))


def trials(clips: list[Heard], branches: list[str]) -> list[Trial]:
    """Each clip against a random group that holds its speaker, and against one that does not."""
    random = np.random.default_rng(0)
    clips = [clip for clip in clips if set(branches) <= set(clip.details)]
    clips += [clip for clip in clips if clip.situation[0] in scenes.CAPTURES] * (CAPTURE_REPEATS - 1)
    counts = Counter(clip.situation for clip in clips)
    made = []
    for clip in clips:
        others = np.delete(np.arange(clip.cast_size), clip.speaker)
        for truth in (0, None):
            group = random.choice(others, min(random.choice(GROUP_SIZES), len(others)), replace=False)
            if truth is not None:
                group[truth] = clip.speaker
            cues, conditions = evidence.tables([_columns(name, clip.details[name], group) for name in branches])
            weight = scenes.SITUATIONS[clip.situation] / counts[clip.situation]
            heard = _of_group(clip.details[branches[0]], group)
            caution, shortness = evidence.caution(heard), evidence.shortness(heard)
            made.append(Trial(cues, conditions, caution, truth, weight, clip.situation, shortness))
    return made


def report(tried: list[Trial], found: list[np.ndarray]) -> None:
    outcomes = defaultdict(list)
    for trial, scores in zip(tried, found, strict=True):
        named = Decision().decide([str(i) for i in range(len(scores))], scores, scores).name
        situation = tuple(way.rstrip(" 0123456789") for way in trial.situation)  # all captures as one, and classrooms
        if trial.truth is None:
            outcomes[situation, "strangers named"].append(named is not None)
        else:
            outcomes[situation, "not named"].append(named != str(trial.truth))
            outcomes[situation, "misnamed"].append(named not in (None, str(trial.truth)))
    for situation in sorted({situation for situation, _ in outcomes}):
        figures = [
            f"{k} {100 * np.mean(outcomes[situation, k]):4.1f}" for k in ("not named", "misnamed", "strangers named")
        ]
        print(f"  {' > '.join(situation):24}", "  ".join(figures), flush=True)


def shortfall_of_the_average(clips: list[Heard]) -> float:
    """What the mean of the two evidences with CAM++ lacks, on speakers that neither was fitted to."""
    both = [name.split("+") for name in evidence.AVERAGED]
    tried: list[Trial] = []
    averages = []
    for fold in range(FOLDS):
        seen = [clip for clip in clips if clip.speaker % FOLDS != fold]
        unseen = [clip for clip in clips if clip.speaker % FOLDS == fold and set(both[0]) <= set(clip.details)]
        estimates = []
        for branches in both:
            fitted = weights.fit(trials(seen, branches))
            of_fold = trials(unseen, branches)  # the same groups for both, since they are seeded
            estimates.append([trial.evidence(fitted) for trial in of_fold])
        tried += of_fold
        averages += [np.mean(pair, axis=0) for pair in zip(*estimates, strict=True)]
    shortfall = weights.shortfall(tried, averages)
    report(tried, [average + shortfall for average in averages])
    return shortfall
