"""Speaker networks in ONNX files, and the space in which each one's embeddings are compared."""

import hashlib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

import resources
from engine.dsp import voice
from engine.dsp.runtime import open_session
from engine.dsp.spectrum import kaldi_filterbank
from engine.errors import EngineError
from engine.types import RATE, Samples

NEAREST_STRANGERS = 15
HALF_VOICE_S = 1.5  # the embedding of a clip this long is half voice and half words
LINE_S = 2.0  # the length of clips for which `Space.line` holds

Kind = Literal["built-in", "campplus", "other"]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


@dataclass(frozen=True)
class Space:
    """What has been learned about one network's embeddings."""

    centre: np.ndarray
    parts: np.ndarray  # a row for each, 1 in its dimensions; the built-in encoder's come from different depths
    nuisance: np.ndarray  # the directions in which one voice varies with its words, room and channel, to be shrunk
    cohort: np.ndarray  # placed embeddings of strangers
    line: np.ndarray  # slope and offset, from a cosine to a log likelihood ratio
    same_voice: np.ndarray  # the cosine above which two enrolments are always taken for one voice
    seldom_reached: np.ndarray  # weights of `pair_conditions`, for the cosine that two people seldom reach, if known

    @staticmethod
    def load(path: Path) -> "Space":
        with np.load(path, allow_pickle=False) as saved:
            return Space(**{name: saved[name].astype(np.float32) for name in Space.__dataclass_fields__})

    def place(self, embeddings: np.ndarray) -> np.ndarray:
        """Unit vectors to compare by cosine, in which every part counts alike."""
        centred = embeddings - self.centre
        steadied = centred - centred @ self.nuisance @ self.nuisance.T
        lengths = np.sqrt(np.square(steadied) @ self.parts.T) @ self.parts
        return unit(steadied / np.maximum(lengths, 1e-12))

    def one_voice(self, cosine: float, first_s: float, second_s: float) -> float:
        """The log likelihood ratio that two clips of these lengths are one person's. Long clips must agree better."""
        first, second, usual = (seconds / (seconds + HALF_VOICE_S) for seconds in (first_s, second_s, LINE_S))
        scale, (slope, offset) = np.sqrt(first * second) / usual, self.line
        return float(scale * (slope * cosine + scale * offset))

    def commonness(self, placed: np.ndarray) -> np.ndarray:
        """The mean cosine with the nearest strangers. A common voice, or a common room, matches everybody better."""
        return np.sort(placed @ self.cohort.T, axis=-1)[..., -NEAREST_STRANGERS:].mean(axis=-1)


class Network:
    """Turns log-mel bands into a voice embedding. It is loaded when first used. Any thread may call it."""

    def __init__(self, path: Path, label: str, kind: Kind = "other", brief: bool = False) -> None:
        """`brief` is for a few clips: optimising a large graph takes as long as it saves on thirty."""
        self.path, self.label, self.kind, self._brief = path, label, kind, brief
        status = path.stat()
        self._file = status.st_size, status.st_mtime_ns

    def __repr__(self) -> str:
        """Stands for the network in cache keys."""
        return f"Network({self._file}, {hashlib.sha256(self.space.centre.tobytes()).hexdigest()})"

    def __getstate__(self) -> dict[str, Any]:
        """Another process opens a session of its own."""
        return {name: value for name, value in vars(self).items() if name != "_session"}

    @cached_property
    def space(self) -> Space:
        return Space.load(resources.MODELS / f"{self.kind}-space.npz")

    @cached_property
    def _session(self) -> Any:
        return open_session(self.path.read_bytes(), optimised=not self._brief)

    def embed(self, bands: np.ndarray) -> np.ndarray:
        """A unit vector, from bands of samples in -1..1. The file's metadata is read by sherpa-onnx's convention."""
        metadata = self._session.get_modelmeta().custom_metadata_map
        if metadata.get("sample_rate", str(RATE)) != str(RATE):
            raise EngineError("it is not for 16 kHz audio")
        if metadata.get("normalize_samples") == "0":
            bands = bands + np.float32(2 * np.log(32768))
        # WeSpeaker's networks are trained without each band's mean too, though their files do not say so.
        if metadata.get("framework") != "spkgui":
            bands = bands - bands.mean(axis=0)
        return unit(self._session.run(None, {self._session.get_inputs()[0].name: bands[None]})[0][0])

    def embed_samples(self, samples: Samples) -> np.ndarray:
        return self.embed(kaldi_filterbank(voice.levelled(samples)))

    def place(self, samples: Samples) -> np.ndarray:
        return self.space.place(self.embed_samples(samples))


@cache
def built_in() -> Network:
    return Network(resources.MODELS / "encoder.onnx", "Built-in encoder", "built-in")
