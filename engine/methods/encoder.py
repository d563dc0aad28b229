"""A neural voice encoder as a speaker model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.dsp import capture
from engine.dsp.surroundings import SURROUNDINGS, everywhere
from engine.methods.network import Network, built_in, unit
from engine.threads import in_threads
from engine.types import HOP_S, RATE, Arrays, Match, Progress, Samples, Speech, param

PIECE_S = 3.5  # enrolments are embedded in pieces about as long as what people say
MOST_PIECES = 16


def _pieces(samples: Samples) -> list[Samples]:
    return np.array_split(samples, max(1, round(len(samples) / RATE / PIECE_S)))


def kinship(voices: np.ndarray) -> np.ndarray:
    """Each voice's mean cosine with the others, shrunk towards 0 while they are few. One room raises it for all."""
    return (voices @ voices.sum(axis=0) - 1) / (len(voices) + 0.5)


def pair_conditions(first: np.ndarray, second: np.ndarray, others: int) -> np.ndarray:
    """From pairs of traits, what brings two people's enrolments close: a crowd, a shared channel, and length."""
    channel, length = np.minimum(first, second)[:, 1:-1], (first + second)[:, -1] / 2
    return np.column_stack([np.full(len(length), np.log(others)), np.ones(len(length)), channel, length])


@dataclass(frozen=True)
class Encoder:
    """Compares voices by the embeddings of a neural network, each enrolled in several surroundings."""

    which: str = param(
        "best",
        choices=("best", "built-in", "pretrained"),
        help="Best is the pretrained network where there is one. A branch that needs it is left out without it",
    )
    network: Network | None = None  # set for training, never by a recipe file

    @property
    def in_use(self) -> Network:
        return self.network or built_in()

    def enrol(self, takes: Sequence[Speech]) -> Arrays:
        pieces = [piece for take in takes for piece in _pieces(take.samples)]
        chosen = np.linspace(0, len(pieces) - 1, min(len(pieces), MOST_PIECES)).round().astype(int)
        heard = (samples for number, index in enumerate(chosen) for samples in everywhere(pieces[index], number))
        embeddings = list(in_threads(self.in_use.embed_samples, heard))
        channels, hums, colours = zip(*map(capture.measure, takes), strict=True)
        return {
            "embeddings": np.reshape(embeddings, (len(chosen), len(SURROUNDINGS), -1)).mean(axis=0),
            "seconds": np.array(sum(map(len, pieces)) / RATE),
            "channel": np.mean(channels, axis=0),
            "hum": np.mean(hums, keepdims=True),
            "colour": np.mean(colours, axis=0),
        }

    def combine(self, voiceprints: Sequence[Arrays], progress: Progress) -> Arrays:
        space = self.in_use.space
        embeddings = np.stack([voiceprint["embeddings"] for voiceprint in voiceprints])
        placed = space.place(embeddings)
        overall = unit(placed.mean(axis=1))
        traits = [
            space.commonness(overall),
            *np.transpose([voiceprint["channel"] for voiceprint in voiceprints]),
            np.log(np.clip([voiceprint["seconds"] for voiceprint in voiceprints], 2, 10)),
        ]
        return {
            "voices": np.concatenate([overall[:, None], placed], axis=1),
            "traits": np.stack(traits, axis=1),
            "kinship": kinship(overall),
            "hums": np.concatenate([voiceprint["hum"] for voiceprint in voiceprints]),
            "colours": np.stack([voiceprint["colour"] for voiceprint in voiceprints]),
        }

    def score(self, learned: Arrays, speech: Speech) -> Match:
        """The score is the cosine with the whole voiceprint. The details are what `Evidence` weighs."""
        space, bands, voices = self.in_use.space, speech.vectors, learned["voices"]
        placed = space.place(self.in_use.embed(bands))
        # For each speaker and surrounding, what each part of the embedding adds to the cosine.
        cosines = (voices.reshape(-1, len(placed)) @ (space.parts * placed).T).reshape(*voices.shape[:2], -1)
        seconds = np.clip(len(bands) * HOP_S, 0.5, 5)
        captured = speech.measured(capture.measure)
        details = {
            "embedding": placed,
            "cosines": cosines,
            "speakers": learned["traits"],
            "kinship": learned["kinship"],
            "shared_colour": capture.shared_colour(learned["colours"], captured.colour),
            "shared_hum": np.minimum(learned["hums"], captured.hum),
            "clip": np.array([space.commonness(placed), *captured.channel, np.log(seconds)]),
        }
        return Match(cosines[:, 0].sum(axis=1, dtype=float), details=details)

    def alike(self, learned: Arrays, speaker: int) -> list[int]:
        """The others whose enrolments sound like the same voice, most alike first."""
        cosines, traits = learned["voices"][:, 0] @ learned["voices"][speaker, 0], learned["traits"]
        space = self.in_use.space
        least = space.same_voice
        if len(space.seldom_reached):
            conditions = pair_conditions(traits, traits[speaker], max(len(traits) - 1, 1))
            least = np.minimum(least, conditions @ space.seldom_reached)
        close = np.flatnonzero(cosines > least)
        return [int(other) for other in close[np.argsort(-cosines[close])] if other != speaker]
