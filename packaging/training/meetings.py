"""Hard meetings for tuning Listen: short turns, interruptions, laughs, distance.

usage: python packaging/training/meetings.py SPEECH WORK_FOLDER [NETWORK.onnx]

The shipped encoder has heard the held-out speakers, so WORK_FOLDER/encoder.onnx stands in for it, as in calibration.
"""

import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import augment
import corpus
import numpy as np
import scenes
import space
from calibrate import PARTS, crops_of

from engine.audio.files import Replay
from engine.audio.resample import at_speed
from engine.dsp import degrade
from engine.dsp.frames import rms
from engine.live.listen import Listener, Turn
from engine.live.takes import check_take
from engine.methods.network import built_in
from engine.presets import PRESETS
from engine.pretrained import open_network
from engine.recognizer import Recognizer, train
from engine.training import recording_of
from engine.types import RATE, Samples

MEETINGS = 32
ENROLLED, STRANGERS = 6, 2
STEP_S = 0.2
NOTICED_S = 1.5  # the live name is scored from this far into each turn
COLLAR = 25  # hundredths of a second left unscored at each end of a turn

Outcomes = dict[str, list[bool]]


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


def _count(outcomes: Outcomes, held: Meeting, speaker: str, turn: Turn | None, where: str) -> None:
    named = turn.label if turn and turn.stranger is None else None
    if speaker in held.enrolments:
        outcomes[f"{where}: not named"].append(named is None)
        outcomes[f"{where}: misnamed"].append(named not in (None, speaker))
    else:
        outcomes[f"{where}: strangers named"].append(named is not None)


def _count_splits(outcomes: Outcomes, numbers: dict[str, list[int | None]]) -> None:
    """A stranger's speech is split where it is not under their commonest number, or that is more another's."""
    counts = Counter((stranger, number) for stranger, heard in numbers.items() for number in heard if number)
    own: dict[str, int] = {}
    for (stranger, number), _ in counts.most_common():
        if stranger not in own and number not in own.values():
            own[stranger] = number
    for stranger, heard in numbers.items():
        outcomes["turns: strangers split"] += [number != own.get(stranger, -1) for number in heard]


def score(held: Meeting, recognizer: Recognizer, outcomes: Outcomes) -> None:
    """Adds a flag for each moment of speech, in the finished turns and in the live name."""
    changes: list[Turn | None] = [None]
    shown: list[Turn | None] = []
    source = Replay(held.samples, None, STEP_S)
    turns = Listener(recognizer).turns(source, lambda *_: shown.append(changes[-1]), on_current=changes.append)
    said = {tick: turn for turn in turns for tick in range(round(turn.start_s * 100), round(turn.end_s * 100))}
    numbers = defaultdict(list)
    for start_s, end_s, speaker in held.turns:
        for turn in map(said.get, range(round(start_s * 100) + COLLAR, round(end_s * 100) - COLLAR)):
            _count(outcomes, held, speaker, turn, "turns")
            if speaker not in held.enrolments:
                numbers[speaker].append(turn.stranger if turn else None)
        for turn in shown[int((start_s + NOTICED_S) / STEP_S) : int(end_s / STEP_S) + 1]:
            _count(outcomes, held, speaker, turn, "live")
    _count_splits(outcomes, numbers)


def use_stand_in(speech: corpus.Corpus, around: augment.Surroundings, work: Path) -> None:
    """Listen always asks for the built-in encoder, so that itself is changed, before its first use."""
    stand_in, shipped = space.Remembering(work / "encoder.onnx", "built-in", work), built_in()
    learned = space.learn_space(crops_of(stand_in, speech, around), PARTS["built-in"])
    shipped.path = stand_in.path
    shipped.space = replace(shipped.space, centre=learned.centre, nuisance=learned.nuisance, cohort=learned.cohort)


def main(speech_folder: Path, work: Path, network_file: Path | None = None) -> None:
    speech = corpus.load(speech_folder)
    around = augment.Surroundings(speech, np.random.default_rng(3), 200)
    use_stand_in(speech, around, work)
    network = open_network(network_file) if network_file else None
    for first, kind in enumerate(("ordinary", "hard")):
        outcomes: Outcomes = defaultdict(list)
        for number in range(first, MEETINGS, 2):
            held = meeting(speech, around, number)
            voices = {name: [recording_of(check_take(samples).samples)] for name, samples in held.enrolments.items()}
            score(held, train(PRESETS["default"], voices, network=network), outcomes)
        for name, flags in sorted(outcomes.items()):
            print(f"{kind} meetings, {name} {np.mean(flags):.1%}", flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
