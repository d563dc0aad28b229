"""Recipe + enrolled audio -> Recognizer; Recognizer + audio -> Analysis."""

from dataclasses import dataclass, replace

import numpy as np

from engine.dsp import voice
from engine.errors import EngineError
from engine.methods.decision import probabilities
from engine.methods.encoder import Encoder
from engine.methods.evidence import Evidence
from engine.methods.network import Network, built_in
from engine.presets import PRESETS
from engine.recipe import Recipe
from engine.training import TrainedBranch, train_branch
from engine.types import HOP_S, Analysis, Branch, Cache, Opinion, Progress, Samples, Verdict, Voices, no_progress

LEAST_SPEECH_S = 0.25
COSTLY_DOUBT = 0.4  # costly branches are asked above this share of the doubt that a name may carry
_UNDECIDED = Verdict("unsure")


@dataclass(frozen=True)
class Utterance:
    """A clip made ready for any recipe. Prepare it once to put it to several."""

    samples: Samples  # with long pauses shortened
    levelled: Samples
    speech_s: float
    clearly_a_voice: bool


def prepare(samples: Samples) -> Utterance:
    samples = np.asarray(samples, np.float32)
    if samples.ndim != 1:
        raise EngineError(f"Audio must be one channel of 16 kHz samples, not an array of shape {samples.shape}.")
    if not np.isfinite(samples).all():
        samples = np.nan_to_num(samples, posinf=0, neginf=0)
    mask, clearly_a_voice = voice.detect(samples)
    speech_s = float(mask.sum() * HOP_S)
    if speech_s >= LEAST_SPEECH_S:
        samples = voice.without_long_pauses(samples, mask)
    return Utterance(samples, voice.levelled(samples), speech_s, clearly_a_voice)


@dataclass(frozen=True)
class Recognizer:
    """Read-only once trained, so any thread may use it."""

    recipe: Recipe
    speakers: tuple[str, ...]
    branches: tuple[TrainedBranch, ...]
    closed_set: bool
    # The papers' methods always pick somebody. For them, `default` says whether to believe it.
    stranger_check: "Recognizer | None"

    def analyse(self, samples: Samples | Utterance) -> Analysis:
        """Who is this?"""
        analysis = self._weigh(samples)
        if analysis.verdict != _UNDECIDED:
            return analysis
        if not self.closed_set and analysis.evidence is not None:
            verdict = self.recipe.decision.decide(self.speakers, analysis.scores, analysis.evidence)
            verdict = self._unless_enrolled_twice(verdict, analysis.evidence)
        else:
            best = int(analysis.scores.argmax())
            confidence = None if analysis.evidence is None else float(probabilities(analysis.evidence, True)[best])
            verdict = Verdict("known", self.speakers[best], confidence)
        return replace(analysis, verdict=verdict)

    def verify(self, name: str, samples: Samples | Utterance) -> Analysis:
        """Is this `name`? `known` means yes, and `unknown` no."""
        if name not in self.speakers:
            raise EngineError(f"Nobody called {name} is enrolled.")
        analysis = self._weigh(samples)
        if analysis.verdict != _UNDECIDED:
            return analysis
        claimed = self.speakers.index(name)
        if not self.closed_set and analysis.evidence is not None:
            verdict = self.recipe.decision.verify(self.speakers, claimed, analysis.scores, analysis.evidence)
        elif analysis.scores.argmax() == claimed:
            verdict = Verdict("known", name)
        else:
            verdict = Verdict("unknown", reason=f"Another enrolled voice is closer than that of {name}.")
        return replace(analysis, verdict=verdict)

    def consult(self, levelled: Samples) -> tuple[tuple[Opinion, ...], np.ndarray]:
        """The branches' opinions of speech that has been through `voice.levelled`, and their fused scores."""
        opinions = [trained.opinion(levelled) for trained in self.branches if not trained.branch.only_in_doubt]
        scores = self.recipe.fusion.fuse(opinions)
        costly = [trained for trained in self.branches if trained.branch.only_in_doubt]
        doubt = 1 - probabilities(scores).max() if isinstance(self.recipe.fusion, Evidence) else 1
        if costly and doubt > COSTLY_DOUBT * (1 - self.recipe.decision.confidence):
            opinions += [trained.opinion(levelled, opinions) for trained in costly]
            scores = self.recipe.fusion.fuse(opinions)
        return tuple(opinions), scores

    def _weigh(self, samples: Samples | Utterance) -> Analysis:
        """The scores and the evidence. The verdict is left undecided, unless it may not be speech."""
        utterance = samples if isinstance(samples, Utterance) else prepare(samples)
        if utterance.speech_s < LEAST_SPEECH_S:
            heard = "There was too little speech to judge." if utterance.speech_s else "No voice was heard."
            verdict = Verdict("no_speech", reason=f"{heard} Say a whole sentence, near the microphone.")
            return Analysis(utterance.samples, self.speakers, (), np.zeros(0), None, verdict)
        opinions, scores = self.consult(utterance.levelled)
        evidence = scores if isinstance(self.recipe.fusion, Evidence) else None
        if self.stranger_check:
            evidence = self.stranger_check.consult(utterance.levelled)[1]
        verdict = _UNDECIDED
        if self.closed_set and not utterance.clearly_a_voice:
            # With no stranger check, nothing else would keep music from getting a name.
            verdict = Verdict("unsure", reason="That may be noise or music. Speak nearer the microphone.")
        return Analysis(utterance.samples, self.speakers, opinions, scores, evidence, verdict)

    def alike(self, name: str) -> list[str]:
        """The others enrolled who sound like the same voice, to the best encoder in use."""
        for trained in reversed((self.stranger_check or self).branches):
            if isinstance(model := trained.branch.model, Encoder):
                return [self.speakers[other] for other in model.alike(trained.learned, self.speakers.index(name))]
        return []

    def twins(self, name: str, evidence: np.ndarray) -> list[str]:
        """Those enrolled with a voice like that of `name` whom this clip fits too."""
        return [other for other in self.alike(name) if evidence[self.speakers.index(other)] > 0]

    def _unless_enrolled_twice(self, verdict: Verdict, evidence: np.ndarray) -> Verdict:
        """Between two enrolments of one voice the scores differ by chance, however sure they look."""
        if verdict.outcome == "unknown":
            return verdict
        name = verdict.name or self.speakers[int(evidence.argmax())]
        twins = self.twins(name, evidence) if verdict.name else self.alike(name)
        if not twins:
            return verdict
        reason = (
            f"It could be {name} or {twins[0]}: they were enrolled with what sounds like one voice."
            " Delete one of them, or record them again."
        )
        return Verdict("unsure", None, (verdict.confidence or 0) / (1 + len(twins)), reason)


def runnable(recipe: Recipe, network: Network | None) -> list[Branch]:
    """The branches that this installation can run, each encoder with its network."""
    branches = []
    for branch in recipe.branches:
        if isinstance(model := branch.model, Encoder):
            chosen = {"best": network or built_in(), "built-in": built_in(), "pretrained": network}[model.which]
            if chosen is None:
                continue
            branch = replace(branch, model=Encoder(network=chosen))
        branches.append(branch)
    return branches


def train(
    recipe: Recipe,
    voices: Voices,
    cache: Cache | None = None,
    progress: Progress = no_progress,
    *,
    network: Network | None = None,
    closed_set: bool = False,
) -> Recognizer:
    """`network` is a pretrained one, if there is one. With `closed_set`, any speech gets the closest name."""
    cache = {} if cache is None else cache
    branches = tuple(train_branch(branch, voices, cache, progress) for branch in runnable(recipe, network))
    needs_check = not closed_set and not isinstance(recipe.fusion, Evidence)
    check = train(PRESETS["default"], voices, cache, progress, network=network) if needs_check else None
    return Recognizer(recipe, tuple(voices), branches, closed_set, check)
