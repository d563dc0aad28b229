"""Speaker models made of Gaussian mixtures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.dsp.pitch import median_pitch
from engine.errors import EngineError
from engine.methods import background
from engine.methods.compensation import SHIPPED_CMS, Compensation
from engine.methods.mixture import Mixture, fit_mixture, log_likelihoods, moments
from engine.methods.pooling import balanced, cells, evenly, frames_of, stacked
from engine.types import Arrays, Branch, Match, Progress, Speech, param

IMPOSTOR_CELLS = 32
FEWEST_IMPOSTORS = 3
MOST_IMPOSTORS = 100
FEWEST_TO_SPLIT = 4
UBM_FRAMES = 5000


@dataclass(frozen=True)
class Gmm:
    """A Gaussian mixture for each speaker, fitted by EM. A score is the mean log likelihood."""

    components: int = param(16, low=1, high=128, help="Gaussians for each speaker")
    passes: int = param(20, low=1, high=200, help="Most passes of EM")
    floor: float = param(0.1, low=0.001, high=1.0, help="Added to every variance, as a share of the speaker's")
    seed: int = param(0, low=0, high=999_999, help="Chooses the starting Gaussians")

    def enrol(self, takes: Sequence[Speech]) -> Arrays:
        return {
            "terms": fit_mixture(frames_of(takes, 20_000), self.components, self.passes, self.seed, self.floor).terms
        }

    def combine(self, voiceprints: Sequence[Arrays], progress: Progress) -> Arrays:
        return stacked(voiceprints)

    def score(self, learned: Arrays, speech: Speech) -> Match:
        return Match(log_likelihoods(learned["terms"], speech.vectors).mean(axis=1, dtype=float))


def impostor(vectors: np.ndarray) -> np.ndarray:
    """What stands for a clip in Z-norm: a row for each k-means cell, of its share of the frames and its centre."""
    counts, centres, _ = moments(cells(vectors, IMPOSTOR_CELLS), vectors)
    return np.column_stack([counts / len(vectors), centres])


def z_statistics(impostor_scores: np.ndarray) -> np.ndarray:
    """The mean and deviation that Z-norm takes out. Too few impostors leave a score as it is."""
    if len(impostor_scores) < FEWEST_IMPOSTORS:
        return np.array([0.0, 1.0])
    return np.array([impostor_scores.mean(), max(impostor_scores.std(ddof=1), 1e-3)])


def by_pitch(speakers: Sequence[np.ndarray], pitches: Sequence[float]) -> list[list[np.ndarray]]:
    """The lower half of the voices, and the higher. These stand for the poster's two genders."""
    return [[speakers[index] for index in half] for half in np.array_split(np.argsort(pitches, kind="stable"), 2)]


@dataclass(frozen=True)
class GmmUbm:
    """Adapts a universal background model (UBM) to each speaker, and scores by the likelihood ratio between the two.

    Patil and others (2006) score a speaker against the UBM of their gender, which suits verification. Speakers are
    easier to rank against one denominator, so by default the two are pooled, as Reynolds and others (2000) do.
    """

    trained_on: str = param(
        "enrolled",
        choices=("enrolled", "shipped"),
        help="Whose voices make the UBMs and the impostors. The shipped ones suit only the features of gmm-ubm",
    )
    components: int = param(background.COMPONENTS, low=2, high=256, help="Gaussians in each UBM")
    pooled: bool = param(True, help="Join the UBMs of lower and higher voices; otherwise each speaker takes the closer")
    relevance: float = param(16.0, low=0.1, high=100.0, help="Frames that a Gaussian needs to move half way")
    znorm: bool = param(True, help="Measure each score against those that impostors get from the same model")
    seed: int = param(0, low=0, high=999_999, help="Chooses the starting Gaussians")

    def check(self, branch: Branch) -> None:
        suits = (
            (branch.features, self.components) == (background.FEATURES, background.COMPONENTS)
            and branch.transforms[:1] == (SHIPPED_CMS,)
            and all(isinstance(transform, Compensation) for transform in branch.transforms[1:])
        )
        if self.trained_on == "shipped" and not suits:
            raise EngineError(
                f"The shipped UBMs have {background.COMPONENTS} components, and suit only the MFCC and the mean "
                "subtraction of gmm-ubm. For anything else, set trained_on to enrolled."
            )

    def ubms(self, groups: Sequence[Sequence[np.ndarray]], frames: int) -> Mixture:
        """One for each group of speakers, stacked."""
        pools = [np.concatenate(balanced(group, frames)) for group in groups]
        return Mixture.stack([fit_mixture(pool, self.components, seed=self.seed) for pool in pools])

    def voiceprint(self, ubms: Mixture, impostors: np.ndarray, vectors: np.ndarray) -> Arrays:
        chosen = int(log_likelihoods(ubms.terms, vectors).sum(axis=1).argmax())
        terms = ubms[chosen].adapted(vectors, self.relevance).terms
        scores = np.zeros(0)
        if self.znorm and len(impostors):
            own, general = log_likelihoods(np.stack([terms, ubms.terms[chosen]]), np.concatenate(impostors[:, :, 1:]))
            scores = ((own - general).reshape(len(impostors), -1) * impostors[:, :, 0]).sum(axis=1)
        return {"terms": terms, "ubm": np.array(chosen), "z": z_statistics(scores)}

    def in_use(self, ubms: Mixture) -> Mixture:
        return ubms.pooled() if self.pooled else ubms

    def _shipped_ubms(self) -> Mixture:
        return self.in_use(Mixture.from_arrays(background.shipped("ubms")))

    def enrol(self, takes: Sequence[Speech]) -> Arrays:
        if self.trained_on == "shipped":
            impostors = background.shipped("cohort")["impostors"]
            return self.voiceprint(self._shipped_ubms(), impostors, frames_of(takes, 30_000))
        vectors, pitch = frames_of(takes), median_pitch([take.samples for take in takes])
        return {"vectors": vectors, "pitch": np.array(pitch), "impostor": impostor(vectors[:300])}

    def _learn_from(self, enrolled: Sequence[Arrays], progress: Progress) -> tuple[Mixture, list[Arrays]]:
        speakers = [own["vectors"] for own in enrolled]
        split = len(speakers) >= FEWEST_TO_SPLIT
        groups = by_pitch(speakers, [float(own["pitch"]) for own in enrolled]) if split else [speakers]
        progress(0, "Training the background model")
        ubms = self.in_use(self.ubms(groups, UBM_FRAMES))
        impostors = np.stack([own["impostor"] for own in enrolled])
        cohort = evenly(np.arange(len(speakers)), min(len(speakers), MOST_IMPOSTORS))
        voiceprints = []
        for index, vectors in enumerate(speakers):
            progress(index / len(speakers), "Adapting the background model")
            voiceprints.append(self.voiceprint(ubms, impostors[cohort[cohort != index]], vectors))
        return ubms, voiceprints

    def combine(self, voiceprints: Sequence[Arrays], progress: Progress) -> Arrays:
        if self.trained_on == "shipped":
            return self.stacked(self._shipped_ubms(), voiceprints)
        return self.stacked(*self._learn_from(voiceprints, progress))

    @staticmethod
    def stacked(ubms: Mixture, voiceprints: Sequence[Arrays]) -> Arrays:
        return stacked(voiceprints) | {"ubms": ubms.terms}

    def score(self, learned: Arrays, speech: Speech) -> Match:
        own, general = (log_likelihoods(learned[key], speech.vectors).mean(axis=1) for key in ("terms", "ubms"))
        ratios = (own - general[learned["ubm"]]).astype(float)
        return Match((ratios - learned["z"][:, 0]) / learned["z"][:, 1], details={"likelihood_ratios": ratios})
