"""The benchmark's tasks, made in memory from the development speakers, and their figures."""

from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np
import soundfile

from engine.audio.files import Replay
from engine.dsp import degrade
from engine.live.identify import identify
from engine.live.listen import Listener
from engine.live.takes import check_take
from engine.presets import PRESETS
from engine.pretrained import open_network
from engine.recognizer import prepare, train
from engine.training import recording_of
from engine.types import RATE

CACHE = {}


def _read(path):
    return soundfile.read(path, dtype="float32")[0]


@cache
def corpus(speech):
    dev = speech / "dev"
    folders = np.random.default_rng(7).permutation(sorted((dev / "voices").iterdir()))
    voices = {folder.name: {file.stem: _read(file) for file in folder.iterdir()} for folder in folders}
    return voices, *([_read(file) for file in sorted((dev / kind).iterdir())] for kind in ("noise", "rooms"))


@cache
def remembering(path):
    """The network, embedding each clip once however many groups it is put to."""
    network, seen = open_network(path), {}
    embed = network.embed

    def embed_once(bands):
        if (key := hash(bands.tobytes())) not in seen:
            seen[key] = embed(bands)
        return seen[key]

    network.embed = embed_once
    return network


@dataclass
class Task:
    voices: dict
    clips: list  # (who spoke, the prepared clip)

    def recognizer(self, network=None, recipe="default", only=None):
        voices = {name: self.voices[name] for name in only or self.voices}
        return train(PRESETS[recipe], voices, CACHE, network=network)


def classroom(speech, random):
    _, noises, rooms = corpus(speech)

    def heard(samples):
        wet = degrade.in_room(degrade.at_level(samples, 0.05), rooms[0])
        return degrade.with_noise(wet, np.roll(noises[0], random.integers(len(noises[0]))), 20)

    return heard


@cache
def task(speech, name, enrolled=30, strangers=30, clips=4):
    voices, noises, rooms = corpus(speech)
    random = np.random.default_rng(0)

    def noisy(samples):
        noise = noises[random.integers(len(noises))]
        wet = degrade.in_room(samples, rooms[random.integers(len(rooms))])
        return degrade.with_noise(wet, np.roll(noise, random.integers(len(noise))), 10)

    in_class, unchanged = classroom(speech, random), np.asarray
    enrol_s, before, take, clip_s, after = {
        "paper": (3, unchanged, "same-day", 2, unchanged),
        "one-second": (10, unchanged, "same-day", 1, unchanged),
        "noisy-room": (10, unchanged, "same-day", 2, noisy),
        "telephone": (10, unchanged, "same-day", 2, degrade.over_telephone),
        "classroom": (10, in_class, "same-day", 3, in_class),
        "next-week": (10, unchanged, "another-day", 3, unchanged),
    }[name]
    members = [who for who in voices if "another-day" in voices[who]][:enrolled]
    others = [who for who in voices if who not in members][:strangers]
    return Task(
        {who: [recording_of(check_take(before(voices[who]["enrol"][: enrol_s * RATE])).samples)] for who in members},
        [
            (who, prepare(after(clip)))
            for who in members + others
            for clip in voices[who][take if who in members else "same-day"].reshape(-1, clip_s * RATE)[:clips]
        ],
    )


def answers(recognizer, clips):
    return [(who, recognizer.analyse(clip)) for who, clip in clips]


def in_small_groups(task, size, network=None, recipe="default", stranger_clips=30):
    """The enrolled are split into groups of `size`. For each group, everybody else is a stranger."""
    names, random, found = list(task.voices), np.random.default_rng(0), []
    for start in range(0, len(names) - size + 1, size):
        group = names[start : start + size]
        others = [clip for clip in task.clips if clip[0] not in group]
        chosen = [others[index] for index in random.choice(len(others), stranger_clips, replace=False)]
        clips = [clip for clip in task.clips if clip[0] in group] + chosen
        found += answers(task.recognizer(network, recipe, group), clips)
    return found


def figures(answers):
    """Percentages. `overconfident` is the share of wrong names among those given at 95% or more."""

    def percent(flags):
        return round(100 * float(np.mean(flags or [0])), 1)

    members = [(who, analysis) for who, analysis in answers if who in analysis.speakers]
    sure = [(who, a.verdict.name) for who, a in answers if a.verdict.name and a.verdict.confidence >= 0.95]
    return {
        "not first": percent([[who] != [name for name, _ in a.ranking(1)] for who, a in members]),
        "not named": percent([a.verdict.name != who for who, a in members]),
        "misnamed": percent([a.verdict.name not in (who, None) for who, a in members]),
        "strangers named": percent([a.verdict.name is not None for who, a in answers if who not in a.speakers]),
        "overconfident": percent([who != name for who, name in sure]),
    }


def streamed(speech, recognizer, people=60, each=1):
    """Classroom speech of 6 s through live Identify, and the same judged once, whole."""
    in_class, voices = classroom(speech, np.random.default_rng(1)), corpus(speech)[0]
    names = sorted(voices, key=lambda who: who not in recognizer.speakers)[:people]
    clips = [(who, in_class(clip)) for who in names for clip in voices[who]["same-day"].reshape(3, -1)[:each]]
    live = [(who, identify(recognizer, Replay(clip, None, 0.05))) for who, clip in clips]
    return {"live": live, "once": answers(recognizer, clips)}


TWO_TAKES = {
    "two takes": lambda takes: (takes["enrol"], takes["same-day"][: 9 * RATE]),
    "halves of a take": lambda takes: np.split(takes["enrol"], 2),
    "10 s and 3 s": lambda takes: (takes["enrol"], takes["same-day"][: 3 * RATE]),
    "two days": lambda takes: (takes["enrol"], takes["another-day"][: 10 * RATE]),
}


def enrolled_twice(speech, way, network=None, people=24, others=0, heard=np.asarray):
    """The verdicts on three clips of each person, when they are enrolled both as Ada and as Ben."""
    voices = [takes for takes in corpus(speech)[0].values() if "another-day" in takes]
    crowd = {str(n): [recording_of(heard(takes["enrol"]))] for n, takes in enumerate(voices[people:][:others])}
    verdicts = []
    for takes in voices[:people]:
        ada, ben = ([recording_of(heard(samples))] for samples in TWO_TAKES[way](takes))
        recognizer = Task({"Ada": ada, "Ben": ben} | crowd, []).recognizer(network)
        verdicts += [recognizer.analyse(heard(clip)).verdict for clip in np.split(takes["same-day"][9 * RATE :], 3)]
    return verdicts


@dataclass
class Meeting:
    task: Task
    samples: np.ndarray
    turns: list  # (start_s, end_s, who)

    def _moments(self, said):
        """Who speaks at each scored moment, and the turn that was said to hold it."""
        for start_s, end_s, who in self.turns:
            for time in np.arange(start_s + 0.25, end_s - 0.25, 0.02):
                yield who, next((turn for turn in said if turn.start_s <= time < turn.end_s), None)

    def score(self, said):
        """The percentage of speech under a wrong label, and each stranger's commonest number with its share."""
        wrong, numbers = [], {}
        for who, turn in self._moments(said):
            enrolled = who in self.task.voices
            wrong.append(turn is None or (turn.label != who if enrolled else turn.stranger is None))
            if not enrolled:
                numbers.setdefault(who, Counter())[turn and turn.stranger] += 1
        kept = [(*tally.most_common(1)[0], tally.total()) for tally in numbers.values()]
        return 100 * np.mean(wrong), [(number, 100 * ticks / total) for number, ticks, total in kept]

    def listened(self, recognizer):
        """The turns, and the percentages of strangers' speech under a name: in them, and live after 1.5 s."""
        changes, shown = [None], []
        source = Replay(self.samples, None, 0.2)
        said = list(Listener(recognizer).turns(source, lambda *_: shown.append(changes[-1]), on_current=changes.append))
        live = [
            (who, turn)
            for start_s, end_s, who in self.turns
            for turn in shown[int((start_s + 1.5) / 0.2) : int(end_s / 0.2) + 1]
        ]
        return said, self._strangers_named(self._moments(said)), self._strangers_named(live)

    def _strangers_named(self, moments):
        turns = [turn for who, turn in moments if who not in self.task.voices]
        return 100 * np.mean([turn is not None and turn.stranger is None for turn in turns])


@cache
def meeting(speech, number=0):
    """Eight enrolled people and two strangers in one room, in turns of 2 to 6 s."""
    voices, random = corpus(speech)[0], np.random.default_rng(number)
    in_class, names = classroom(speech, random), list(voices)[10 * number :][:10]
    unsaid = {who: voices[who]["same-day"] for who in names}
    parts, turns, clock, who = [], [], 0.0, None
    while others := [other for other in names if other != who and len(unsaid[other]) >= 2 * RATE]:
        who = others[random.integers(len(others))]
        turn, unsaid[who] = np.split(unsaid[who], [int(random.uniform(2, 6) * RATE)])
        parts.append(np.pad(degrade.at_level(turn, 0.05), (0, int(random.uniform(0, 1.2) * RATE))))
        turns.append((clock, clock + len(turn) / RATE, who))
        clock += len(parts[-1]) / RATE
    enrolled = {who: [recording_of(check_take(in_class(voices[who]["enrol"])).samples)] for who in names[:8]}
    return Meeting(Task(enrolled, []), in_class(np.concatenate(parts)), turns)
