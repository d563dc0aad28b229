"""Hard meetings for tuning Listen: short turns, interruptions, laughs, distance.

usage: python packaging/training/meetings.py SPEECH [NETWORK.onnx]

The speakers are the held-out ones, whom the shipped encoder has heard, so its errors here are too low.
"""

import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import augment
import corpus
import numpy as np
import scenes

from engine.audio.files import Replay
from engine.audio.resample import at_speed
from engine.dsp import degrade
from engine.dsp.frames import rms
from engine.live.listen import Listener, Turn
from engine.live.takes import check_take
from engine.presets import PRESETS
from engine.pretrained import open_network
from engine.recognizer import train
from engine.training import recording_of
from engine.types import RATE, Samples

ENROLLED, STRANGERS = 6, 2
COLLAR = 25  # hundredths of a second left unscored at each end of a turn


@dataclass(frozen=True)
class Meeting:
    enrolments: dict[str, Samples]
    samples: Samples
    turns: list[tuple[float, float, str]]


def _laugh(voice: Samples, random: np.random.Generator) -> Samples:
    """An imitation: the voice's loudest vowel, higher and breathy, in bursts that die away."""
    vowel = max(voice[: 3 * RATE].reshape(20, -1), key=rms)
    bursts = []
    for number in range(random.integers(3, 8)):
        burst = at_speed(vowel, random.uniform(1.2, 1.4) - 0.03 * number)
        burst = degrade.with_noise(burst, degrade.coloured_noise(len(burst), random), 5) * np.hanning(len(burst))
        bursts.append(np.pad(0.85**number * burst, (0, RATE // 12)))
    return np.concatenate(bursts)


def meeting(speech: corpus.Corpus, around: augment.Surroundings, number: int) -> Meeting:
    """Odd numbers share a microphone, and have laughs and short, overlapping or distant turns."""
    random, hard = np.random.default_rng([4, number]), number % 2
    names = [name for name, takes in speech.held_out.items() if len(takes[0]) >= 29 * RATE]
    if number % 4 < 2:  # most of the rest are children, who would otherwise decide every setting
        names = [name for name in names if len(speech.held_out[name]) > 1]
    names = [str(name) for name in random.choice(names, ENROLLED + STRANGERS, replace=False)]
    voices = [degrade.at_level(speech.held_out[name][0][: 29 * RATE], 0.05) for name in names]
    unsaid = dict(zip(names, scenes.on_one_microphone(voices) if hard else voices, strict=True))
    room, hum = speech.rooms[number % len(speech.rooms)], around.noise(6 * RATE, random)

    def in_room(samples: Samples) -> Samples:
        return degrade.with_noise(degrade.in_room(samples, room), hum, 20)

    enrolments = {name: in_room(unsaid[name][: 10 * RATE]) for name in names[:ENROLLED]}
    unsaid = {name: samples[10 * RATE :] for name, samples in unsaid.items()}
    samples, turns, clock, name = np.zeros(400 * RATE, np.float32), [], 0, ""
    while others := [other for other in names if other != name and len(unsaid[other]) > 2 * RATE]:
        name = others[random.integers(len(others))]
        length = int(RATE * (np.exp(random.uniform(np.log(0.7), np.log(7))) if hard else random.uniform(2, 6)))
        turn, unsaid[name] = unsaid[name][:length], unsaid[name][length:]
        if hard and random.random() < 0.25:
            turn = 0.5 * degrade.in_room(turn, degrade.simulated_room(random, 0.5, -3))
        samples[clock : clock + len(turn)] += turn
        turns.append((clock / RATE, (clock + len(turn)) / RATE, name))
        if hard and random.random() < 0.15:
            laugh = _laugh(voices[random.integers(len(voices))], random)
            samples[clock + len(turn) :][: len(laugh)] += laugh
        clock += len(turn) + int(RATE * random.uniform(-0.3 if hard else 0, 1.2))
    return Meeting(enrolments, in_room(samples[: clock + RATE]), turns)


def score(held: Meeting, turns: list[Turn]) -> dict[str, float]:
    """Percentages of speech time. `split` is a stranger's speech that is not under their own commonest number."""
    said = {tick: turn for turn in turns for tick in range(round(turn.start_s * 100), round(turn.end_s * 100))}
    counts: Counter[str] = Counter()
    numbers: dict[str, Counter[int | None]] = {}
    for start_s, end_s, name in held.turns:
        for tick in range(round(start_s * 100) + COLLAR, round(end_s * 100) - COLLAR):
            turn, truth = said.get(tick), name if name in held.enrolments else None
            named = turn.label if turn and turn.stranger is None else None
            kind = "unheard" if turn is None else "right" if named == truth else "misnamed" if named else "not named"
            counts[kind] += 1
            if truth is None:
                numbers.setdefault(name, Counter())[turn.stranger if turn else None] += 1
    own = {}
    for tally in numbers.values():
        number, ticks = max(
            ((number, ticks) for number, ticks in tally.items() if number), key=lambda p: p[1], default=(0, 0)
        )
        own[number] = max(ticks, own.get(number, 0))
    shares = {kind: 100 * counts[kind] / counts.total() for kind in ("unheard", "misnamed", "not named")}
    return shares | {"split": 100 - 100 * sum(own.values()) / sum(tally.total() for tally in numbers.values())}


def main(speech_folder: Path, network: Path | None = None) -> None:
    speech = corpus.load(speech_folder)
    around = augment.Surroundings(speech, np.random.default_rng(3), 200)
    for number in range(8):
        held = meeting(speech, around, number)
        voices = {name: [recording_of(check_take(samples).samples)] for name, samples in held.enrolments.items()}
        listener = Listener(train(PRESETS["default"], voices, network=network and open_network(network)))
        figures = score(held, list(listener.turns(Replay(held.samples, None, block_s=1))))
        print(number, "  ".join(f"{kind} {share:.1f}" for kind, share in figures.items()), flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
