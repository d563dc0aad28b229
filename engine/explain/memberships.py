"""How an utterance's frames belong to one speaker's codewords."""

from dataclasses import dataclass

import numpy as np

from engine.explain.projection import AXES, Plane
from engine.explain.signal import over_time
from engine.figure import NEUTRAL, Figure
from engine.methods.codebook import Codebook, squared_distances
from engine.methods.fuzzy_vq import Nfvq, fcm_memberships, nfvq_memberships
from engine.recognizer import Recognizer
from engine.types import Analysis


@dataclass(frozen=True)
class Fit:
    """An utterance against the codebook of the closest voice."""

    name: str
    colour: int
    model: Codebook
    mask: np.ndarray  # which steps of the grid have a vector
    vectors: np.ndarray
    centres: np.ndarray  # in order along the plane's first direction, so that neighbours are alike
    plane: Plane

    @staticmethod
    def of(recognizer: Recognizer, analysis: Analysis, speaker: int, colour: int) -> "Fit | None":
        """None for a recipe without codebooks."""
        for opinion in analysis.opinions:
            mask, vectors = opinion.speech.selection.mask, opinion.speech.vectors
            if isinstance(model := opinion.branch.model, Codebook) and len(vectors) == mask.sum():
                learned = next(trained.learned for trained in recognizer.branches if trained.branch is opinion.branch)
                centres = np.unique(learned["codebooks"][speaker, :, :-1].astype(np.float32), axis=0)
                plane = Plane.through(np.vstack([vectors, centres]))
                centres = centres[np.argsort(plane.place(centres)[:, 0])]
                return Fit(analysis.speakers[speaker], colour, model, mask, vectors, centres, plane)
        return None

    def distances(self) -> np.ndarray:
        """Squared, (codewords, frames)."""
        return squared_distances(self.vectors, self.centres)

    def memberships(self, fuzziness: float | None = None) -> np.ndarray:
        """(codewords, frames): by the model's own rule, or by that of fuzzy c-means at another `fuzziness`."""
        distances = self.distances()
        if fuzziness := fuzziness or getattr(self.model, "fuzziness", None):
            return fcm_memberships(distances, fuzziness)
        if isinstance(self.model, Nfvq):
            return np.abs(nfvq_memberships(distances, np.ones(distances.shape, bool))[0])  # no -0.0
        return (distances == distances.min(axis=0)).astype(np.float32)

    def over_time(self, memberships: np.ndarray) -> Figure:
        values = np.zeros((len(self.mask), len(self.centres)), np.float32)
        values[self.mask] = memberships.T
        return over_time(
            "Fuzzy memberships",
            f"How much each frame belongs to each codeword of {self.name}, the closest voice. A frame's memberships"
            " add up to 1.",
            "Codeword",
            values,
            "Membership",
        )

    def scatter(self) -> Figure:
        return Figure(
            "Frames and codewords",
            f"Each dot is a frame of this utterance, and each diamond a codeword of {self.name}. The nearer the dots"
            " lie to diamonds, the lower the distortion. Only the two main directions are drawn.",
            *AXES,
            (self.plane.dots("Frames", self.vectors, NEUTRAL), self.plane.marks(self.name, self.centres, self.colour)),
        )
