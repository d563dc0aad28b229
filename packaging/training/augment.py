"""Makes many speakers, rooms and noises out of few."""

import numpy as np
import soxr
from corpus import Corpus
from scipy import fft, signal

from engine.dsp import degrade
from engine.types import RATE

# (vocal-tract scale, speed). Each pair turns a speaker into another one. Speed moves pitch and formants together.
VOICE_CHANGES = [(1, 1), (1, 0.86), (1, 0.93), (1, 1.075), (1, 1.16), (0.87, 1), (1.15, 1), (0.87, 1.25), (1.15, 0.8)]
NOISE_LENGTH = 6 * RATE


def with_vocal_tract(samples: np.ndarray, scale: float) -> np.ndarray:
    """Moves the formants by `scale` and leaves the pitch, by warping the cepstrally smoothed envelope."""
    if scale == 1:
        return samples
    spectrum = signal.stft(samples, nperseg=512, noverlap=256)[2]
    cepstrum = fft.dct(np.log(np.abs(spectrum) + 1e-6), axis=0)
    cepstrum[30:] = 0
    envelope = fft.idct(cepstrum, axis=0)
    source_bins = np.minimum(np.round(np.arange(257) / scale), 240).astype(int)
    spectrum *= np.exp(np.clip(envelope[source_bins] - envelope, -3, 3))
    return signal.istft(spectrum, nperseg=512, noverlap=256)[1][: len(samples)].astype(np.float32)


def piece(samples: np.ndarray, length: int, random: np.random.Generator, speed: float = 1.0) -> np.ndarray:
    """`length` samples from a random place, played at `speed`."""
    needed = int(length * speed) + 16
    start = random.integers(max(1, len(samples) - needed))
    cut = np.resize(samples[start : start + needed], needed)
    return (cut if speed == 1 else soxr.resample(cut, RATE * speed, RATE, "MQ"))[:length]


def _struck_tones(random: np.random.Generator, musical: bool) -> np.ndarray:
    """Notes with harmonic partials, or the clatter of things with inharmonic ones."""
    sound = np.zeros(NOISE_LENGTH + RATE, np.float32)
    for _ in range(random.integers(15, 50)):
        time = np.arange(RATE // 2 if musical else RATE // 5, dtype=np.float32) / RATE
        partials = 55 * 2 ** (random.integers(48) / 12) * np.arange(1, 8) if musical else random.uniform(400, 7500, 7)
        tone = random.random(7).astype(np.float32) ** 2 @ np.sin(
            2 * np.pi * np.outer(partials.astype(np.float32), time)
        )
        tone += random.standard_normal(len(time)) * np.exp(-time * 150)
        decay_s = random.uniform(0.08, 0.4) if musical else random.uniform(0.005, 0.06)
        start = random.integers(NOISE_LENGTH)
        sound[start : start + len(time)] += tone * np.exp(-time / decay_s) * random.lognormal(0, 0.6)
    return degrade.with_noise(sound[:NOISE_LENGTH], degrade.coloured_noise(NOISE_LENGTH, random), 20)


class Surroundings:
    """A bank of rooms and noises, recorded and simulated, to spoil speech with."""

    def __init__(self, corpus: Corpus, random: np.random.Generator, size: int = 800) -> None:
        talkers = [takes[0] for takes in corpus.training.values()]
        self.rooms = [self._room(corpus.rooms, random) for _ in range(2 * size)]
        self.noises = [self._noise(corpus.noises, talkers, random) for _ in range(size)]

    @staticmethod
    def _room(recorded: list[np.ndarray], random: np.random.Generator) -> np.ndarray:
        if random.random() < 0.4:
            response = soxr.resample(recorded[random.integers(len(recorded))], RATE * random.uniform(0.7, 1.4), RATE)
            return response[:9000]
        return degrade.simulated_room(random, random.uniform(0.15, 1.1), random.uniform(-12, 8))[:9000]

    @staticmethod
    def _noise(recorded: list[np.ndarray], talkers: list[np.ndarray], random: np.random.Generator) -> np.ndarray:
        kind = random.choice(["recorded", "babble", "steady", "music", "clatter"], p=[0.35, 0.22, 0.18, 0.13, 0.12])
        if kind == "recorded":
            noise = piece(recorded[random.integers(len(recorded))], NOISE_LENGTH, random, random.uniform(0.6, 1.6))
        elif kind == "babble":
            crowd = random.choice(len(talkers), random.integers(4, 14))
            noise = np.sum([degrade.at_level(piece(talkers[i], NOISE_LENGTH, random), 1) for i in crowd], axis=0)
        elif kind == "steady":
            noise = degrade.coloured_noise(NOISE_LENGTH, random, random.uniform(0, 2.5))
            hum = signal.sawtooth(2 * np.pi * random.uniform(48, 130) * np.arange(NOISE_LENGTH) / RATE)
            noise = degrade.with_noise(noise, hum.astype(np.float32), random.uniform(0, 50))
        else:
            noise = _struck_tones(random, musical=kind == "music")
        return degrade.filtered(noise, degrade.colouring(random, 5))

    def room(self, random: np.random.Generator) -> np.ndarray:
        return self.rooms[random.integers(len(self.rooms))]

    def noise(self, length: int, random: np.random.Generator) -> np.ndarray:
        return piece(self.noises[random.integers(len(self.noises))], length, random)

    def spoil(self, samples: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """A random room, noise and channel, each only sometimes."""
        if random.random() < 0.5:
            samples = degrade.in_room(samples, self.room(random))
        if random.random() < 0.6:
            samples = degrade.with_noise(samples, self.noise(len(samples), random), random.uniform(4, 28))
        channel = random.random()
        if channel < 0.13:
            samples = degrade.over_telephone(samples, random.uniform(150, 400), random.uniform(3000, 3900))
        elif channel < 0.22:
            low_hz, high_hz = random.uniform(50, 300), random.uniform(3600, 7500)
            samples = degrade.filtered(
                samples, lambda hertz: degrade.band_gain(hertz, low_hz, 8000) * (hertz < high_hz)
            )
        elif channel < 0.25:
            ceiling = np.abs(samples).max() * random.uniform(0.15, 0.6)
            samples = np.clip(samples, -ceiling, ceiling)
        return degrade.at_level(samples, 0.1)


def spoil_bands(bands: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """What is cheaper done to log-mel bands: microphone colouring, a lossy codec's errors, and masking."""
    count = bands.shape[1]
    if random.random() < 0.8:
        knots = random.normal(0, random.uniform(0.3, 1.3), random.integers(2, 14))
        bands += np.interp(np.linspace(0, len(knots) - 1, count), np.arange(len(knots)), knots)
    if random.random() < 0.15:
        bands += random.normal(0, 0.3, bands.shape) - 2 * (bands < np.quantile(bands, random.uniform(0, 0.3)))
    if random.random() < 0.4:
        low = random.integers(count)
        masked = bands[:, low : low + random.integers(1, 10)]
        masked[:] = masked.mean(axis=0)
    return bands
