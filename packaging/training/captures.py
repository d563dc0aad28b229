"""Faulty ways of recording. Each function draws one, which leaves exactly the same mark on everybody who uses it."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import signal

from engine.dsp import degrade
from engine.dsp.spectrum import hertz, mel
from engine.types import RATE, Samples

Capture = Callable[[Samples], Samples]


def at_8_khz(random: np.random.Generator) -> Capture:
    return partial(degrade.over_telephone, low_hz=30, high_hz=4000)


def coloured(random: np.random.Generator) -> Capture:
    return partial(degrade.filtered, gain=degrade.colouring(random, 9))


def narrow(random: np.random.Generator) -> Capture:
    band = random.uniform(200, 600), random.choice([random.uniform(3000, 7000), 8000]), random.integers(2, 9)
    return partial(degrade.filtered, gain=lambda frequencies: degrade.band_gain(frequencies, *band))


def reflected(random: np.random.Generator) -> Capture:
    """A desk or a wall near the microphone. Its ripple in the spectrum looks like the harmonics of a voice."""
    response = np.eye(1, 160)[0]
    for _ in range(random.integers(1, 4)):
        response[int(2 ** random.uniform(2, 7.3))] += random.choice([-1, 1]) * random.uniform(0.3, 0.9)
    return partial(degrade.in_room, response=response)


def resonant(random: np.random.Generator) -> Capture:
    """The peaks and notches of a cheap housing, which look like formants."""
    knots = np.linspace(0, mel(RATE / 2), 200)
    decibels = np.zeros(len(knots))
    for _ in range(random.integers(1, 6)):
        decibels += random.uniform(-28, 14) * np.exp(-(((knots - random.choice(knots)) / random.uniform(25, 250)) ** 2))
    return partial(
        degrade.filtered, gain=lambda frequencies: np.interp(frequencies, hertz(knots), 10 ** (decibels / 20))
    )


def clipped(random: np.random.Generator) -> Capture:
    ceiling = random.uniform(0.7, 2)
    return lambda clip: np.clip(degrade.at_level(clip, 1), -ceiling, ceiling)


def beside(noise: Samples, random: np.random.Generator) -> Capture:
    snr_db = random.uniform(8, 22)
    return lambda clip: degrade.with_noise(clip, np.roll(noise, random.integers(len(noise))), snr_db)


def buzzing(random: np.random.Generator) -> Capture:
    cycle = np.linspace(0, 2 * np.pi, random.integers(RATE // 130, RATE // 45))
    return beside(signal.sawtooth(cycle, random.choice([1, random.uniform(0.9, 1)])).astype(np.float32), random)


def whining(random: np.random.Generator) -> Capture:
    pitches = hertz(random.uniform(mel(100), mel(7500), random.integers(1, 4))).round()
    return beside(np.sin(2 * np.pi * np.outer(pitches, np.arange(RATE) / RATE)).sum(0).astype(np.float32), random)


WAYS = (at_8_khz, coloured, narrow, reflected, buzzing, resonant, clipped, whining)
_ODDS = np.array([1, 1, 2, 6, 2, 5, 1, 2])  # higher for those that vary most


def any_one(random: np.random.Generator) -> Capture:
    return WAYS[random.choice(len(WAYS), p=_ODDS / _ODDS.sum())](random)
