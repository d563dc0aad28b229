"""Whose a stretch of speech is, given who has spoken so far."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from engine.dsp import voice
from engine.live.segments import FULL_PAUSE_S, Segment, joined
from engine.live.strangers import KEPT_S, Strangers
from engine.methods.encoder import Encoder
from engine.methods.evidence import Evidence
from engine.methods.network import built_in, unit
from engine.recognizer import Recognizer
from engine.types import RATE, Verdict

Label = str | int  # a name, or a stranger's number
SOMEONE_NEW = 0
NEW_STRANGER_S = 1.2  # of speech that a new number needs
LEAST_PART_S = 0.6  # of speech that can show a part of a stretch to be somebody else's
# A short stretch fits its own speaker only fairly well. A long one that fits no better is likelier a stranger's.
FULL_PROOF_S = (1.0, 2.5)
SAME_TURN = 0.95  # the probability at which speech with no pause before it is taken to go on with a turn
CARRYING_ON = 3.0  # added to the odds of whoever spoke last
SAME_FAVOURITE = 2.5  # the most that is added to the evidence of one voice when two stretches fit one enrolment


@dataclass(frozen=True)
class Judged:
    segment: Segment
    evidence: np.ndarray  # for each enrolled speaker
    embedding: np.ndarray | None  # None where the costly network was not needed

    @property
    def seconds(self) -> float:
        return len(self.segment.samples) / RATE


class Labeller:
    def __init__(self, recognizer: Recognizer) -> None:
        self.strangers = Strangers()
        self.heard: set[str] = set()
        self.last: Label | None = None
        self.use(recognizer)

    def use(self, recognizer: Recognizer) -> None:
        """Strangers whom the new recognizer knows are strangers no more. The rest keep their numbers."""
        self.recognizer = recognizer
        self._judge = recognizer.stranger_check or recognizer
        self.weighs_evidence = isinstance(self._judge.recipe.fusion, Evidence)
        models = [trained.branch.model for trained in self._judge.branches]
        self._network = next((model.in_use for model in reversed(models) if isinstance(model, Encoder)), built_in())
        before, self.strangers.known = self.strangers.known, {}
        for number, stranger in before.items():
            if recognizer.analyse(stranger.samples[-5 * RATE :]).verdict.outcome != "known":
                self.strangers.add(number, self._network.place(stranger.samples[-5 * RATE :]), stranger.samples)

    def judge(self, segment: Segment) -> Judged:
        """It changes nothing, so any thread may call it."""
        recognizer, levelled = self.recognizer, voice.levelled(segment.samples)
        opinions, evidence = self._judge.consult(levelled)
        if recognizer.stranger_check or not self.weighs_evidence:
            # A paper's method picks the name, and can only be doubted.
            scores = recognizer.consult(levelled)[1] if recognizer.stranger_check else evidence
            evidence = np.where(np.arange(len(scores)) == scores.argmax(), evidence, -np.inf)
        networks = {getattr(opinion.branch.model, "network", None): opinion.match for opinion in opinions}
        match = networks.get(self._network)
        return Judged(segment, evidence, match.details["embedding"] if match else None)

    def judge_apart(self, segment: Segment) -> list[Judged]:
        """As `judge`, but a part that does not fit the closest voice is cut off, or it would take that name."""
        whole = self.judge(segment)
        closest, fitting = whole.evidence.argmax(), self.recognizer.recipe.decision.unknown_line(1)
        if not self.weighs_evidence or whole.evidence[closest] < fitting:
            return [whole]

        def fits(part: Segment) -> bool:
            return len(part.samples) < LEAST_PART_S * RATE or bool(self.judge(part).evidence[closest] >= fitting)

        runs = [joined(list(run)) for _, run in groupby(segment.parts, fits)]
        return [self.judge(run) for run in runs] if len(runs) > 1 else [whole]

    def same_voice(self, first: Judged, second: Judged) -> float:
        """The log likelihood ratio that two stretches are one person's."""
        a, b = (self._network.place(j.segment.samples) if j.embedding is None else j.embedding for j in (first, second))
        evidence = self._network.space.one_voice(a @ b, first.seconds, second.seconds)
        fits_both = np.minimum(first.evidence, second.evidence).max()
        return evidence + float(np.clip(fits_both + SAME_FAVOURITE, 0, SAME_FAVOURITE))

    def _as_a_stranger(self, judged: Judged) -> dict[int, float]:
        """The evidence for each stranger who has been heard."""
        if (embedding := judged.embedding) is None:
            return {}
        return {
            number: self._network.space.one_voice(
                unit(known.voice) @ embedding, judged.seconds, len(known.samples) / RATE
            )
            for number, known in self.strangers.known.items()
        }

    def probabilities(self, judged: Judged) -> dict[Label, float]:
        """Whoever has spoken already is as likely to speak as somebody new is."""
        names = self.recognizer.speakers
        labels: list[Label] = [*names]
        odds = np.array([1 / len(names) + (name in self.heard) for name in names])
        evidence = judged.evidence
        if not self.recognizer.closed_set:
            strangers = self._as_a_stranger(judged) | {SOMEONE_NEW: 0.0}
            labels += strangers
            odds = np.append(odds, np.ones(len(strangers)))
            evidence = np.append(evidence, list(strangers.values()))
        if self.last != SOMEONE_NEW and self.last in labels:
            odds[labels.index(self.last)] += CARRYING_ON
        posterior = evidence + np.log(odds)
        return dict(zip(labels, np.exp(posterior - np.logaddexp.reduce(posterior)).tolist(), strict=True))

    def likeliest(self, judged: Judged) -> tuple[Label, float]:
        return max(self.probabilities(judged).items(), key=lambda each: each[1])

    def settle(self, judged: Judged) -> tuple[Label, float]:
        """The final label of a stretch, which is remembered. SOMEONE_NEW stands for a voice that cannot be placed."""
        label, probability = self.likeliest(judged)
        if isinstance(label, str):
            if not self.may_name(label, probability, judged):
                label = SOMEONE_NEW
        elif judged.embedding is not None and (label or judged.seconds >= NEW_STRANGER_S):
            may_be_enrolled = bool(label) and judged.evidence.max() > 0
            label = self.strangers.add(label or None, judged.embedding, judged.segment.samples)
            if may_be_enrolled and (verdict := self._second_look(label)) and verdict.name:
                self.strangers.forget(label)
                label, probability = verdict.name, verdict.confidence or probability
        if isinstance(label, str):
            self.heard.add(label)
        self.last = label
        return label, probability

    def _second_look(self, number: int) -> Verdict | None:
        """Turns too short to name one by one may be enough together. Past a point, more would not help."""
        samples = self.strangers.known[number].samples
        return self.recognizer.analyse(samples).verdict if len(samples) < KEPT_S * RATE else None

    def may_name(self, name: str, probability: float, judged: Judged) -> bool:
        recognizer = self.recognizer
        if recognizer.closed_set:
            return voice.detect(judged.segment.samples)[1]
        enough = judged.evidence[recognizer.speakers.index(name)] >= self._needed(name, probability, judged)
        likely = probability >= recognizer.recipe.decision.confidence
        return bool(likely and enough and not recognizer.twins(name, judged.evidence))

    def proven(self, label: Label, judged: Judged) -> bool:
        """Whether a name has the full proof, however short the speech. A stranger's number needs none."""
        if not isinstance(label, str) or self.recognizer.closed_set:
            return True
        return bool(judged.evidence[self.recognizer.speakers.index(label)] >= self._full_proof(label))

    def _full_proof(self, name: str) -> float:
        """A stranger may resemble any of those who have spoken, so this is what Identify would ask among so many."""
        return self.recognizer.recipe.decision.unknown_line(len(self.heard | {name}))

    def _needed(self, name: str, probability: float, judged: Judged) -> float:
        """The evidence for a turn's name. Speech that is short, or that goes on with a turn, needs less."""
        least = self.recognizer.recipe.decision.unknown_line(1)
        if name == self.last and judged.seconds < NEW_STRANGER_S:
            return -1
        if name == self.last and judged.segment.pause_s < FULL_PAUSE_S and probability >= SAME_TURN:
            return least
        return float(np.interp(judged.seconds, FULL_PROOF_S, (least, self._full_proof(name))))
