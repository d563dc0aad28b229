"""Training one branch on the enrolled voices, reusing whatever the cache still holds."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine import catalog
from engine.dsp import voice
from engine.errors import EngineError
from engine.methods.codebook import Codebook
from engine.types import HOP, Arrays, Branch, Cache, Opinion, Progress, Recording, Samples, Speech, Voices, no_progress

CACHE_VERSION = 4  # raise this with any change to what a method learns, so that no stale model is used
FEWEST_FRAMES = 10


def recording_of(samples: Samples) -> Recording:
    """A recording that lives in memory alone."""
    return Recording(hashlib.sha256(samples.tobytes()).hexdigest(), len(samples) / HOP / 100, lambda: samples)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr((CACHE_VERSION, parts)).encode()).hexdigest()[:32]


def hear(branch: Branch, transforms: Sequence[Arrays], samples: Samples) -> Speech:
    """Levelled samples through a branch's selector, its features, and as many transforms as have been fitted."""
    selection = branch.selector.select(samples)
    if np.count_nonzero(selection.mask) < FEWEST_FRAMES:
        # The clip is known to hold a voice, so a selector that finds none has failed, as LP selection does in noise.
        selection = replace(selection, mask=np.ones_like(selection.mask))
    speech = Speech(samples, selection, branch.features.extract(samples, selection.mask))
    for transform, learned in zip(branch.transforms, transforms, strict=False):
        speech = transform.apply(learned, speech)
    return speech


@dataclass(frozen=True)
class TrainedBranch:
    label: str
    branch: Branch  # with the settings really used, such as a capped codebook size
    transforms: tuple[Arrays, ...]
    learned: Arrays

    def hear(self, samples: Samples) -> Speech:
        return hear(self.branch, self.transforms, samples)

    def takes(self, recordings: Sequence[Recording]) -> list[Speech]:
        """Enrolled recordings as this branch hears them."""
        return [self.hear(voice.levelled(recording.load())) for recording in recordings]

    def opinion(self, samples: Samples, earlier: Sequence[Opinion] = ()) -> Opinion:
        """`earlier` are other branches' opinions of these samples. One that hears alike has done that work already."""
        heard = (opinion.speech for opinion in earlier if opinion.branch.front_end == self.branch.front_end)
        speech = next(heard, None) or self.hear(samples)
        return Opinion(self.label, self.branch, speech, self.branch.model.score(self.learned, speech))


class _Trainer:
    """Each cache key hashes everything that its entry depends on."""

    def __init__(self, branch: Branch, voices: Voices, cache: Cache, progress: Progress) -> None:
        self.branch, self.voices, self.cache, self.progress = branch, voices, cache, progress
        self.digests = {name: [recording.digest for recording in takes] for name, takes in voices.items()}
        self.everyone = _digest(list(self.digests.values()))
        self.transforms: list[Arrays] = []
        self.fresh: dict[str, Arrays] = {}

    def cached(self, slot: object, version: object, compute: Callable[[], Arrays]) -> Arrays:
        key = f"{_digest(slot)}/{_digest(version)}"
        entry = self.cache.get(key)
        if entry is None:
            entry = self.fresh[key] = compute()
        return entry

    def names(self) -> Iterator[str]:
        for done, name in enumerate(self.voices):
            self.progress(done / len(self.voices), f"Learning voice {done + 1} of {len(self.voices)}")
            yield name

    def takes(self, name: str) -> list[Speech]:
        return [hear(self.branch, self.transforms, voice.levelled(take.load())) for take in self.voices[name]]

    def fewest_frames(self) -> Arrays:
        def count(name: str) -> Arrays:
            return {"frames": np.array(sum(len(take.vectors) for take in self.takes(name)))}

        slot = "frames", self.branch.selector
        counts = [self.cached((slot, self.digests[name]), "", partial(count, name)) for name in self.names()]
        return {"frames": np.min([entry["frames"] for entry in counts])}

    def train(self, label: str) -> TrainedBranch:
        branch, model = self.branch, self.branch.model
        front: list[object] = [branch.selector, branch.features]
        for transform in branch.transforms:
            front.append(transform)
            speakers = (self.takes(name) for name in self.names())
            self.transforms.append(self.cached(front, self.everyone, partial(transform.fit, speakers, self.progress)))
        if isinstance(model, Codebook) and model.capped:
            fewest = self.cached(("fewest", branch.selector), self.everyone, self.fewest_frames)
            model = model.sized_for(int(fewest["frames"]))
        fitted = _digest(
            [sorted((key, value.tobytes()) for key, value in arrays.items()) for arrays in self.transforms]
        )

        def enrol(name: str) -> Arrays:
            return model.enrol(self.takes(name))

        def combine() -> Arrays:
            voiceprints = [
                self.cached((front, model, self.digests[name]), fitted, partial(enrol, name)) for name in self.names()
            ]
            return model.combine(voiceprints, self.progress)

        learned = self.cached((front, model), self.everyone, combine)
        return TrainedBranch(label, replace(branch, model=model), tuple(self.transforms), learned)


def branch_label(branch: Branch) -> str:
    if network := getattr(branch.model, "network", None):
        return network.label
    features = getattr(branch.features, "label", None) or catalog.method_of(branch.features).label
    return f"{features} + {catalog.method_of(branch.model).label}"


def train_branch(branch: Branch, voices: Voices, cache: Cache, progress: Progress = no_progress) -> TrainedBranch:
    if not voices:
        raise EngineError("Nobody is enrolled yet. Enrol a speaker first.")
    trainer = _Trainer(branch, voices, cache, progress)
    try:
        return trainer.train(branch_label(branch))
    finally:
        # Even when cancelled, so that the next attempt starts where this one stopped.
        if trainer.fresh:
            cache.update(trainer.fresh)
