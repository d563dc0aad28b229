"""What log-mel bands show of the way they were recorded. An embedding cannot say: it was trained to ignore that."""

import numpy as np

_BANDS_A_GROUP = 4
_FLOOR = 5e-5  # of the mean power; codecs and dither differ below it


def channel(bands: np.ndarray) -> np.ndarray:
    """How noisy and how narrow: about 1 for a noisy room and for a telephone, and 0 for neither."""
    power = np.exp(bands)
    levels = np.sort(np.log(power[:, 10:55].mean(axis=1)))
    dynamic_range = levels[9 * len(levels) // 10] - levels[len(levels) // 10]
    missing_treble = np.log(power[:, 25:55].mean() / power[:, 66:76].mean())
    return np.clip([(5.5 - dynamic_range) / 3, (missing_treble - 3) / 3], [-1, -0.3], 1)


def colour(bands: np.ndarray) -> np.ndarray:
    """The broad shape of the spectrum: of the loud sounds, and of all sounds alike, noise included."""
    grouped = sum(np.exp(bands[:, first::_BANDS_A_GROUP]) for first in range(_BANDS_A_GROUP))
    power = grouped / np.mean(grouped) + _FLOOR
    shapes = np.stack([np.log(power.mean(axis=0)), np.log(power).mean(axis=0)])
    return shapes - shapes.mean(axis=1, keepdims=True)


def shared_colour(colours: np.ndarray, other: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """How far each of `colours` departs from the usual in the same way as `other`; 0 for not at all."""
    return np.log1p(np.maximum(((colours - usual) * (other - usual)).mean(axis=-1), 0))
