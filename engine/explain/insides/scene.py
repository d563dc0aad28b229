"""What the figures are drawn from: an utterance, the enrolled voices, and the recipe's stages or a preset's."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from engine.dsp import voice
from engine.errors import EngineError
from engine.figure import NEUTRAL
from engine.presets import PRESETS
from engine.recognizer import Recognizer
from engine.training import TrainedBranch, hear, train_branch
from engine.types import HOP, RATE, Analysis, Branch, Progress, Samples, Speech, Voices

Stage = TypeVar("Stage")

LONGEST_S = 20
MOST_SPEAKERS = 20  # that are trained only to be drawn


def _stages(branch: Branch) -> tuple[object, ...]:
    return branch.selector, branch.features, *branch.transforms, branch.model


def stage_of(branch: Branch, kind: type[Stage]) -> Stage:
    return next(stage for stage in _stages(branch) if isinstance(stage, kind))


@dataclass(frozen=True)
class Scene:
    recognizer: Recognizer
    voices: Voices
    analysis: Analysis | None
    progress: Progress
    colours: Mapping[str, int]

    @cached_property
    def names(self) -> list[str]:
        """The enrolled speakers, the closest first."""
        ranked = [name for name, _ in self.analysis.ranking()] if self.analysis else []
        if not (names := [name for name in dict.fromkeys([*ranked, *self.voices]) if self.voices.get(name)]):
            raise EngineError("Nobody is enrolled yet. Enrol a speaker first.")
        return names

    @cached_property
    def samples(self) -> Samples:
        """The start of the utterance, levelled as the methods hear it."""
        heard = self.analysis.samples if self.analysis and self.analysis.opinions else None
        return voice.levelled(self.voices[self.names[0]][0].load() if heard is None else heard)[: LONGEST_S * RATE]

    @property
    def seconds(self) -> float:
        return len(self.samples) // HOP * HOP / RATE

    @property
    def every_frame(self) -> np.ndarray:
        return np.ones(len(self.samples) // HOP, bool)

    @cached_property
    def loudest_step(self) -> int:
        """A step of the grid that is likely to hold a vowel."""
        return int(np.square(self.samples[: len(self.every_frame) * HOP]).reshape(-1, HOP).sum(axis=1).argmax())

    def colour(self, name: str) -> int:
        return self.colours.get(name, NEUTRAL)

    def own(self, kind: type) -> list[TrainedBranch]:
        """The recipe's branches that have a stage of this kind."""
        return [own for own in self.recognizer.branches if any(isinstance(s, kind) for s in _stages(own.branch))]

    def branch(self, kind: type, preset: str) -> Branch:
        return own[0].branch if (own := self.own(kind)) else PRESETS[preset].branches[0]

    def stage(self, kind: type[Stage], preset: str) -> Stage:
        return stage_of(self.branch(kind, preset), kind)

    def train(self, branch: Branch) -> TrainedBranch:
        """On the first MOST_SPEAKERS of `names`."""
        return train_branch(branch, {name: self.voices[name] for name in self.names[:MOST_SPEAKERS]}, {}, self.progress)

    def trained(self, kind: type, preset: str) -> tuple[TrainedBranch, list[str]]:
        """A branch with a stage of this kind, and the speakers that it knows."""
        if own := self.own(kind):
            return own[0], list(self.recognizer.speakers)
        return self.train(PRESETS[preset].branches[0]), self.names[:MOST_SPEAKERS]

    def heard_by(self, kind: type, preset: str, samples: Samples) -> Speech:
        """Levelled samples as they reach the transform of this kind."""
        branch = self.branch(kind, preset)
        before = branch.transforms[: branch.transforms.index(stage_of(branch, kind))]  # type: ignore[var-annotated]
        # What the presets put before such a transform learns nothing from the voices.
        learned = own[0].transforms if (own := self.own(kind)) else [t.fit((), self.progress) for t in before]
        return hear(replace(branch, transforms=before), learned, samples)

    def closest(self, speakers: list[str], count: int) -> list[str]:
        if not (known := [name for name in self.names if name in speakers]):
            raise EngineError("The voices have changed. Wait until they have been learned.")
        return known[:count]
