"""From scores and evidence to one of the outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.types import Verdict, param

SURE_OF_A_STRANGER = 0.9


def probabilities(evidence: np.ndarray, closed_set: bool = False) -> np.ndarray:
    """Of each speaker. Beforehand, a stranger is as likely as all of them together; that is what the sum lacks of 1."""
    stranger = -np.inf if closed_set else np.log(len(evidence))
    return np.exp(evidence - np.logaddexp(np.logaddexp.reduce(evidence), stranger))


@dataclass(frozen=True)
class Decision:
    """Names the closest voice when it is likely enough to be the speaker's."""

    confidence: float = param(0.8, low=0.5, high=0.9999, help="The least probability at which a name is given")

    def objection(self, score: float, speakers: int) -> str | None:
        """Why the recipe's own best score is too low for a name, if it is. For subclasses with a threshold."""
        return None

    def unknown_line(self, speakers: int) -> float:
        """The evidence that a name needs when no other enrolled voice comes close."""
        return float(np.log(speakers * self.confidence / (1 - self.confidence)))

    def decide(self, speakers: Sequence[str], scores: np.ndarray, evidence: np.ndarray) -> Verdict:
        best = int(scores.argmax())
        odds = probabilities(evidence)
        confidence = float(odds[best])
        rival = max((i for i in np.argsort(-odds)[:2] if i != best), key=lambda i: odds[i], default=None)
        if confidence >= self.confidence:
            if objection := self.objection(float(scores[best]), len(speakers)):
                return Verdict("unsure", None, confidence, objection)
            return Verdict("known", speakers[best], confidence)
        if 1 - odds.sum() >= SURE_OF_A_STRANGER:
            return Verdict("unknown", None, confidence, "This voice matches nobody enrolled. Enrol it to name it.")
        if rival is not None and odds[rival] > 1 - odds.sum():
            reason = f"It could be {speakers[best]} or {speakers[rival]}. Say more, or add a take for each."
        elif rival is not None and evidence[rival] > 0:
            reason = f"It could be {speakers[best]}, {speakers[rival]} or a stranger. Say more, or add a take for each."
        else:
            reason = f"It could be {speakers[best]} or a stranger. Say more, closer to the microphone."
        return Verdict("unsure", None, confidence, reason)

    def verify(self, speakers: Sequence[str], claimed: int, scores: np.ndarray, evidence: np.ndarray) -> Verdict:
        """Whether the speaker is the one claimed. Beforehand that is as likely as not."""
        name = speakers[claimed]
        others = np.append(np.delete(evidence, claimed) - np.log(len(evidence)), 0)
        confidence = float(probabilities(evidence[[claimed]] - np.logaddexp.reduce(others))[0])
        if confidence >= self.confidence and evidence[claimed] >= evidence.max():
            if objection := self.objection(float(scores[claimed]), 1):
                return Verdict("unsure", None, confidence, objection)
            return Verdict("known", name, confidence)
        if 1 - confidence >= SURE_OF_A_STRANGER:
            return Verdict("unknown", None, confidence, f"This is not the voice of {name}.")
        return Verdict("unsure", None, confidence, f"It may be {name}. Say more, closer to the microphone.")
