"""Enrolments and clips of a cast of speakers, in the situations that users meet."""

from dataclasses import dataclass
from functools import partial

import augment
import captures
import numpy as np
from scipy import ndimage, signal

from engine.audio.resample import at_speed
from engine.dsp import degrade
from engine.types import RATE, Samples

CLIP_SECONDS = (0.7, 1, 1, 2, 2, 2, 3, 3, 5)
CLIPS_EACH = 3
SPEEDS = (1, 0.94, 1.06, 0.97, 1.03, 0.91, 1.09, 1)
CAPTURES = tuple(f"capture {n}" for n in range(12))  # used by every clip, and by some of the enrolments
CLASSROOMS = tuple(f"classroom {n}" for n in range(4))  # with few rooms, the weights learn those rooms by heart

# How people were enrolled, how they are heard later, and how much that pair counts.
SITUATIONS = {
    ("long", "same"): 1.0,
    ("long", "later"): 0.7,
    ("long", "second sitting"): 1.0,
    ("second sitting", "first sitting"): 1.0,
    ("long", "noisy"): 3.5,  # or the classrooms teach that any noisy clip may owe its match to the room
    ("long", "telephone"): 0.5,
    ("long", "classroom"): 0.3,
    ("mixed", "same"): 0.3,
    ("mixed", "telephone"): 1.0,
    ("mixed", "classroom"): 0.4,
    **{(name, name): 0.35 for name in CAPTURES},
    ("short", "same"): 0.8,
    ("short", "later"): 0.3,
    ("short", "noisy"): 0.2,
    ("classroom", "classroom"): 0.5,
    **{(name, name): 0.5 for name in CLASSROOMS},
    ("classroom", "same"): 0.2,
    ("classroom", "noisy"): 0.2,
}


@dataclass(frozen=True)
class Scene:
    number: int
    enrolments: dict[str, list[Samples]]  # for each way of enrolling, one for each speaker
    clips: dict[str, list[tuple[int, Samples]]]  # for each way of being heard, (speaker, clip)

    def without(self, ways: tuple[str, ...]) -> "Scene":
        enrolments, clips = ({k: v for k, v in part.items() if k not in ways} for part in (self.enrolments, self.clips))
        return Scene(self.number, enrolments, clips)


def _smooth_spectrum_db(samples: Samples) -> np.ndarray:
    return ndimage.gaussian_filter1d(10 * np.log10(signal.welch(samples, nperseg=512)[1] + 1e-14), 12)


def on_one_microphone(voices: list[Samples]) -> list[Samples]:
    """Every voice given the same broad spectrum, so that each reader's own microphone no longer tells who it is."""
    spectra = [_smooth_spectrum_db(degrade.at_level(voice, 0.05)) for voice in voices]
    bins = np.linspace(0, RATE / 2, 257)

    def equalised(voice: Samples, spectrum: np.ndarray) -> Samples:
        gains = 10 ** (np.clip(np.mean(spectra, axis=0) - spectrum, -15, 15) / 20)
        return degrade.filtered(voice, lambda hertz: np.interp(hertz, bins, gains))

    return [equalised(voice, spectrum) for voice, spectrum in zip(voices, spectra, strict=True)]


def _other_telephone(clip: Samples, random: np.random.Generator) -> Samples:
    """Never quite the telephone that enrolments are heard over."""
    heard = degrade.over_telephone(clip, random.choice([30, 200, 300, 400]), random.uniform(3100, 4000))
    return degrade.with_noise(heard, degrade.coloured_noise(len(heard), random, 0), random.uniform(35, 70))


def _split(voice: Samples) -> tuple[Samples, Samples]:
    """An enrolment, and the rest to take clips from."""
    cut = min(10 * RATE, 7 * len(voice) // 10)
    return voice[:cut], voice[cut:]


def _clips(voice: Samples, count: int, random: np.random.Generator) -> list[Samples]:
    lengths = np.minimum(random.choice(CLIP_SECONDS, count) * RATE, len(voice)).astype(int)
    return [augment.piece(voice, length, random) for length in lengths]


def _class(
    voices: list[Samples], around: augment.Surroundings, random: np.random.Generator
) -> tuple[list[Samples], list[tuple[int, Samples]]]:
    """Enrolments and clips that all share one room and its noise."""
    room, noise, snr_db = around.room(random), around.noise(6 * RATE, random), random.uniform(15, 30)

    def heard(clip: Samples) -> Samples:
        return degrade.with_noise(degrade.in_room(clip, room), np.roll(noise, random.integers(len(noise))), snr_db)

    enrolments, clips = [], []
    for speaker, (enrolment, rest) in enumerate(map(_split, voices)):
        enrolments.append(heard(enrolment))
        clips += [(speaker, heard(clip)) for clip in _clips(rest, CLIPS_EACH, random)]
    return enrolments, clips


def scene(cast: list[list[Samples]], room: np.ndarray, around: augment.Surroundings, number: int) -> Scene:
    """`cast` holds each speaker's sittings. Each `number` gives other cuts and noises, and slightly other voices."""
    random = np.random.default_rng([1, number])
    lines, faults = np.random.default_rng([2, number]), np.random.default_rng([3, number])
    sittings = [[at_speed(take, SPEEDS[number % len(SPEEDS)]) for take in takes] for takes in cast]
    firsts = [np.roll(takes[0], random.integers(len(takes[0])))[: 30 * RATE] for takes in sittings]
    in_class = on_one_microphone(firsts) if number % 2 else firsts
    hum = around.noise(6 * RATE, random)

    def noisy(clip: Samples) -> Samples:
        wet = degrade.in_room(clip, around.room(random))
        return degrade.with_noise(wet, around.noise(len(clip), random), random.uniform(6, 16))

    def classroom(clip: Samples) -> Samples:
        return degrade.with_noise(degrade.in_room(clip, room), np.roll(hum, random.integers(len(hum))), 20)

    def cheap(clip: Samples) -> Samples:
        band = random.uniform(150, 400), random.uniform(3500, 6000)
        return degrade.filtered(clip, lambda hertz: degrade.band_gain(hertz, *band, order=8))

    def at_8_khz(clip: Samples) -> Samples:
        return degrade.over_telephone(clip[: 3 * RATE], 30, 4000)

    def later(clip: Samples) -> Samples:
        """For those with no second sitting: another pitch, microphone and place."""
        drift = random.uniform(0.5, 1.6)
        moved = at_speed(clip, 1 + random.normal(0, 0.025 * drift))
        moved = degrade.filtered(moved, degrade.colouring(random, 7 * drift))
        moved = degrade.in_room(moved, degrade.simulated_room(random, 0.3, random.uniform(0, 14)))
        return degrade.with_noise(moved, around.noise(len(moved), random), random.uniform(25, 45))

    enrolments: dict[str, list[Samples]] = {"long": [], "short": [], "classroom": []}
    clips: dict[str, list[tuple[int, Samples]]] = {heard: [] for _, heard in SITUATIONS}
    for speaker, (first, classmate, takes) in enumerate(zip(firsts, in_class, sittings, strict=True)):
        (enrolment, rest), (class_enrolment, class_rest) = _split(first), _split(classmate)
        enrolments["long"].append(enrolment)
        enrolments["short"].append(first[: 3 * RATE])
        enrolments["classroom"].append(classroom(class_enrolment))
        ways = {
            "same": (rest, np.asarray),
            "later": (takes[-1], np.asarray) if len(takes) > 1 else (rest, later),
            "noisy": (rest, noisy),
            "telephone": (rest, lambda clip: _other_telephone(clip, lines)),
            "classroom": (class_rest, classroom),
        }
        for heard, (spoken, spoil) in ways.items():
            clips[heard] += [(speaker, spoil(clip)) for clip in _clips(spoken, CLIPS_EACH, random)]
    # Real other days are few, so they are used in both directions.
    returning = {speaker: takes for speaker, takes in enumerate(sittings) if len(takes) > 1}
    enrolments["second sitting"] = [
        returning[speaker][-1][: 10 * RATE] if speaker in returning else usual
        for speaker, usual in enumerate(enrolments["long"])
    ]
    for heard, sitting in (("first sitting", 0), ("second sitting", -1)):
        for speaker, takes in returning.items():
            clips[heard] += [(speaker, clip) for clip in _clips(takes[sitting], 2 * CLIPS_EACH, random)]
    # Where only a few were enrolled over the clip's channel, the channel must not pick them.
    ways_of_enrolling = [
        (long, long, long, room_take, room_take, at_8_khz(long), degrade.over_telephone(long), cheap(long))
        for long, room_take in zip(enrolments["long"], enrolments["classroom"], strict=True)
    ]
    enrolments["mixed"] = [ways[random.integers(len(ways))] for ways in ways_of_enrolling]
    shared = [draw(faults) for draw in captures.WAYS]
    shared += [captures.beside(around.noise(6 * RATE, faults), faults) for _ in range(2)]
    shared += [partial(degrade.in_room, response=around.room(faults)), captures.any_one(faults)]
    for name, capture in zip(CAPTURES, shared, strict=True):
        takes = enrolments["short" if faults.random() < 0.5 else "long"]
        enrolments[name] = [capture(take) if faults.random() < 0.3 else take for take in takes]
        clips[name] = [(speaker, capture(clip)) for speaker, clip in clips["same"] if faults.random() < 0.6]
    places = np.random.default_rng([4, number])
    for name in CLASSROOMS:
        voices = on_one_microphone(firsts) if places.random() < 0.5 else firsts
        enrolments[name], clips[name] = _class(voices, around, places)
    return Scene(number, enrolments, clips)
