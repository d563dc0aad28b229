"""Power spectra, mel filter banks and cepstra."""

from functools import lru_cache

import numpy as np

from engine.dsp.frames import centred_frames, pre_emphasise
from engine.types import HOP, RATE

KALDI_WINDOW = 400
KALDI_BANDS = 80
_BATCH = 128


def mel(hertz: np.ndarray | float) -> np.ndarray:
    return 2595 * np.log10(1 + np.asarray(hertz) / 700)


def hertz(mels: np.ndarray | float) -> np.ndarray:
    return 700 * (10 ** (np.asarray(mels) / 2595) - 1)


def fft_size(length: int) -> int:
    return 1 << (length - 1).bit_length()


def power_spectrum(frames: np.ndarray, window: np.ndarray) -> np.ndarray:
    """Shape (frames, fft_size // 2 + 1), the FFT size being the next power of two."""
    length = frames.shape[-1]
    padded = np.zeros((*frames.shape[:-1], fft_size(length)), np.float32)
    np.multiply(frames, window, out=padded[..., :length])
    # Unscaled, numpy computes a float32 FFT in double precision, which takes several times as long.
    spectrum = np.fft.rfft(padded, norm="ortho")
    power = np.square(spectrum.real)
    power += np.square(spectrum.imag)
    power *= padded.shape[-1]
    return power


def band_energies(frames: np.ndarray, window: np.ndarray, filters: np.ndarray) -> np.ndarray:
    """The power spectrum through a filter bank, a few frames at a time so that they stay in the processor's cache."""
    bands = np.empty((len(frames), filters.shape[1]), np.float32)
    for start in range(0, len(frames), _BATCH):
        np.matmul(power_spectrum(frames[start : start + _BATCH], window), filters, out=bands[start : start + _BATCH])
    return bands


@lru_cache(maxsize=32)
def mel_filters(count: int, size: int, low_hz: float, high_hz: float, linear_in_mel: bool = False) -> np.ndarray:
    """Unit-height triangles evenly spaced in mel, shape (size // 2 + 1, count).

    Their sides are straight in hertz, or in mel as Kaldi draws them.
    """
    edges = np.linspace(mel(low_hz), mel(high_hz), count + 2)
    bins = np.fft.rfftfreq(size, 1 / RATE)[:, None]
    bins, edges = (mel(bins), edges) if linear_in_mel else (bins, hertz(edges))
    rising = (bins - edges[:-2]) / (edges[1:-1] - edges[:-2])
    falling = (edges[2:] - bins) / (edges[2:] - edges[1:-1])
    return np.maximum(0, np.minimum(rising, falling)).astype(np.float32)


@lru_cache(maxsize=32)
def dct_matrix(size: int) -> np.ndarray:
    """Orthonormal DCT-II, to multiply from the right; column k gives c_k."""
    basis = np.cos(np.pi / size * np.outer(np.arange(size) + 0.5, np.arange(size))) * np.sqrt(2 / size)
    basis[:, 0] /= np.sqrt(2)
    return basis.astype(np.float32)


def deltas(vectors: np.ndarray) -> np.ndarray:
    """Slope over five frames, the edge frames repeated."""
    if not len(vectors):
        return vectors
    padded = np.pad(vectors, ((2, 2), (0, 0)), mode="edge")
    return (padded[3:-1] - padded[1:-3] + 2 * (padded[4:] - padded[:-4])) / 10


_POVEY_WINDOW = (np.hanning(KALDI_WINDOW) ** 0.85).astype(np.float32)


def kaldi_filterbank(samples: np.ndarray) -> np.ndarray:
    """Log-mel energies as Kaldi computes them without dither, shape (len(samples) // HOP, 80)."""
    frames = centred_frames(samples, KALDI_WINDOW, HOP)
    frames = pre_emphasise(frames - frames.mean(axis=1, keepdims=True), 0.97)
    filters = mel_filters(KALDI_BANDS, fft_size(KALDI_WINDOW), 20, 7600, linear_in_mel=True)
    return np.log(np.maximum(band_energies(frames, _POVEY_WINDOW, filters), np.finfo(np.float32).eps))
