"""The one way from any rate and channel count to the engine's samples, for files and microphones alike."""

import numpy as np
import soxr

from engine.types import RATE, Samples

_LOUDEST = 2.0**31  # some programs save integers as floats; anything beyond that, or NaN, is damage
_FRAME_S = 0.02
_MEMORY_S = 5.0  # people may move to a microphone each
_SAME_SOUND = 0.9  # the cosine between two channels' curves of energy


def _cosines(products: np.ndarray, row: int) -> np.ndarray:
    return products[row] / np.maximum(np.sqrt(products.diagonal() * products[row, row]), 1e-300)


class Converter:
    """Mixes and resamples a stream. It keeps its state, so the edges of blocks leave no clicks."""

    def __init__(self, rate: float, channels: int) -> None:
        self._covariance = np.zeros((channels, channels))
        self._energy_products = np.zeros((channels, channels))
        self._frame = round(_FRAME_S * rate)
        self._resampler = soxr.ResampleStream(rate, RATE, 1, dtype="float32") if rate != RATE else None

    def convert(self, block: np.ndarray, last: bool = False) -> Samples:
        """`block` is (samples, channels), full scale being 1."""
        if not np.abs(block).max(initial=0) <= _LOUDEST:
            block = np.where(np.abs(block) <= _LOUDEST, block, 0)
        mono = self._mix(block.astype(np.float32, copy=False))
        return self._resampler.resample_chunk(mono, last=last) if self._resampler else mono

    def _mix(self, block: np.ndarray) -> np.ndarray:
        """The mean of the channels, with inverted ones turned the right way up.

        Dead ones are left out. So are those that only repeat the first: a phone's second microphone hears a voice
        a moment later, and the sum of the two would cancel some of its frequencies.
        """
        if block.shape[1] == 1 or not len(block):
            return np.ascontiguousarray(block[:, 0])
        centred = block - block.mean(axis=0, dtype=float)
        self._covariance += centred.T @ centred
        energies = np.add.reduceat(np.square(centred), np.arange(0, len(block), self._frame))
        self._energy_products *= 0.5 ** (len(energies) * _FRAME_S / _MEMORY_S)
        self._energy_products += energies.T @ energies
        power = self._covariance.diagonal()
        first = int(np.argmax(power >= 0.25 * power.max()))
        heard = (power >= 1e-3 * power.max()) & (_cosines(self._energy_products, first) < _SAME_SOUND)
        heard[first] = True
        signs = np.where(_cosines(self._covariance, first) < -0.3, -1, 1)
        return block @ (signs * heard / heard.sum()).astype(np.float32)


def at_speed(samples: Samples, speed: float) -> Samples:
    """Played faster or slower, which moves pitch and formants together."""
    return samples if speed == 1 else soxr.resample(samples, RATE * speed, RATE)
