"""The training speech: voices/<speaker>/<sitting>, noise/ and rooms/, all 16 kHz mono."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import soundfile

from engine.types import RATE

Sittings = dict[str, list[np.ndarray]]

HELD_OUT_RETURNING = 12  # speakers with a second sitting: rare, and only they show how a voice drifts between days
HELD_OUT_OTHERS = 38
HELD_OUT_SECONDS = 14
# Two held-out children are as alike as one voice. Such pairs are ten times rarer among all the speakers.
DOUBLE = "so5432"


@dataclass(frozen=True)
class Corpus:
    training: Sittings
    held_out: Sittings  # never trained on: for choosing between models, and for calibration
    noises: list[np.ndarray]
    rooms: list[np.ndarray]

    @property
    def calibrating(self) -> list[list[np.ndarray]]:
        return [takes for name, takes in self.held_out.items() if name != DOUBLE]

    def with_nobody_held_out(self) -> "Corpus":
        return replace(self, training=self.training | self.held_out, held_out={})


def _read_all(folder: Path) -> list[np.ndarray]:
    return [soundfile.read(path, dtype="float32")[0] for path in sorted(folder.iterdir())]


def load(folder: Path) -> Corpus:
    voices = {speaker.name: _read_all(speaker) for speaker in sorted((folder / "voices").iterdir())}
    shuffled = [str(name) for name in np.random.default_rng(0).permutation(list(voices))]
    long_enough = [name for name in shuffled if sum(map(len, voices[name])) >= HELD_OUT_SECONDS * RATE]
    held_out = [name for name in long_enough if len(voices[name]) > 1][:HELD_OUT_RETURNING]
    held_out += [name for name in long_enough if len(voices[name]) == 1][:HELD_OUT_OTHERS]
    return Corpus(
        training={name: takes for name, takes in voices.items() if name not in held_out},
        held_out={name: voices[name] for name in held_out},
        noises=_read_all(folder / "noise"),
        rooms=_read_all(folder / "rooms"),
    )
