"""What speech shows of the way it was recorded. An embedding cannot say: it was trained to ignore that."""

from functools import cache
from typing import NamedTuple

import numpy as np

import resources
from engine.dsp.spectrum import power_spectrum
from engine.types import RATE, Speech

_LONG_WINDOW = np.hanning(4096).astype(np.float32)  # resolves the ripple that a room leaves
_HUM_LAGS = slice(2400, 4000)
_FLOOR = 5e-5  # of the mean power; codecs and dither differ below it


def steadiness(samples: np.ndarray) -> float:
    """How alike the fine ripple of the spectrum is from one quarter second to another. A voice's never stays put."""
    size = len(_LONG_WINDOW)
    frames = samples[: len(samples) // size * size].reshape(-1, size)[:8]
    if len(frames) < 2:
        return 0.0
    levels = np.log(power_spectrum(frames, _LONG_WINDOW)[:, 16:2000] + 1e-8).reshape(len(frames), -1, 16)
    ripple = levels - levels.mean(axis=2, keepdims=True)
    own = np.square(ripple).sum()
    return float((np.square(ripple.sum(axis=0)).sum() - own) / ((len(frames) - 1) * own + 1e-6))


def hum(samples: np.ndarray) -> float:
    """How well the sound below 4 kHz repeats after a fifth of a second: under 0.12 for voices, in any room."""
    slopes = np.diff(samples[: 2 * RATE + 1])
    frames = slopes[: len(slopes) // 640 * 640].reshape(-1, 640)
    if frames.size < 2 * _HUM_LAGS.stop:
        return 0.0
    # Pauses count as much as words, and every band as much as the loudest.
    even = (frames / np.sqrt(np.square(frames).mean(axis=1, keepdims=True) + 1e-10)).ravel()
    power = np.square(np.abs(np.fft.rfft(even, 2**15, norm="ortho")[: 2**13])).reshape(-1, 256)
    repeats = np.fft.irfft((power / (power.mean(axis=1, keepdims=True) + 1e-10) - 1).ravel(), 2**15)
    return float(4 * repeats[_HUM_LAGS].max() * len(even) / (len(even) - _HUM_LAGS.start))


def channel(speech: Speech) -> np.ndarray:
    """How noisy, narrow and steady: about 1 for noise, a telephone, and echoes or a buzz, and 0 for none."""
    power = np.exp(speech.vectors)
    levels = np.sort(np.log(power[:, 10:55].mean(axis=1)))
    dynamic_range = levels[9 * len(levels) // 10] - levels[len(levels) // 10]
    missing_treble = np.log(power[:, 25:55].mean() / power[:, 66:76].mean())
    measures = [(5.5 - dynamic_range) / 3, (missing_treble - 3) / 3, (steadiness(speech.samples) - 0.04) / 0.12]
    return np.clip(measures, [-1, -0.3, 0], 1)


def colour(bands: np.ndarray) -> np.ndarray:
    """The shape of the spectrum: of the loud sounds, and of all sounds alike, noise included."""
    power = np.exp(bands)
    power = power / power.mean() + _FLOOR
    shapes = np.stack([np.log(power.mean(axis=0)), np.log(power).mean(axis=0)])
    return shapes - shapes.mean(axis=1, keepdims=True)


class Capture(NamedTuple):
    channel: np.ndarray
    hum: float
    colour: np.ndarray


def measure(speech: Speech) -> Capture:
    """Of speech whose vectors are log-mel bands."""
    return Capture(channel(speech), hum(speech.samples), colour(speech.vectors))


@cache
def _usual() -> tuple[np.ndarray, np.ndarray]:
    """The mean colour of ordinary recordings, and the inverse of its covariance."""
    with np.load(resources.MODELS / "colours.npz", allow_pickle=False) as saved:
        return saved["mean"], saved["precision"]


def shared_colour(colours: np.ndarray, other: np.ndarray) -> np.ndarray:
    """How far each of `colours` departs from the usual in the same way as `other`; 0 for not at all.

    Two columns count every departure alike, so a thin or hissing microphone leads them. Two count most what voices
    cannot do, such as a whine, a notch, or the ripple of an echo from a desk.
    """
    mean, precision = _usual()
    departure = other - mean
    weights = np.stack([departure, np.einsum("sab,sb->sa", precision, departure)])
    products = np.einsum("nsb,wsb->nws", colours - mean, weights).reshape(len(colours), -1)
    return np.log1p(np.maximum(products / mean.shape[1], 0))
