"""Opening a pretrained speaker network: CAM++, whose calibration ships, or another, calibrated on the spot."""

from pathlib import Path

import numpy as np

import resources
from engine.audio.demo import demo_stranger, demo_voices
from engine.audio.files import read
from engine.audio.resample import at_speed
from engine.dsp import voice
from engine.dsp.spectrum import kaldi_filterbank
from engine.dsp.surroundings import everywhere
from engine.errors import EngineError
from engine.methods.network import Network, Space, unit
from engine.types import RATE

MAX_BYTES = 500_000_000
SAME_WEIGHTS = 0.95  # cosine with CAM++'s embedding of the probe; other exports and int8 copies pass it
LEAST_SEPARATION = 2.5  # between own-voice and other-voice cosines, in standard deviations
SPEEDS = (0.85, 1, 1.17)  # each makes other voices of the synthetic ones
STEEPEST = 7  # synthetic voices vary too little, so the evidence for a typical one of them is held to this


def probe() -> np.ndarray:
    """The bands of a fixed vowel-like sound. Files differ between exports, but its embedding does not."""
    time = np.arange(RATE) / RATE
    harmonics = np.arange(1, 40)[:, None]
    phase = 2 * np.pi * (120 * time + 20 * time**2)
    formants = 1.1 + np.cos(harmonics * (0.9 + 0.3 * np.sin(9 * time)))
    sound = (formants / harmonics * np.sin(harmonics * phase)).sum(axis=0) * (1.2 + np.sin(25 * time))
    return kaldi_filterbank(voice.levelled((sound + 0.01 * np.sin(22000 * time**2)).astype(np.float32)))


def _calibrated(network: Network) -> Space:
    """From the synthetic voices, each heard in every surrounding with other words."""
    embeddings = []
    for clips in [*(demo.clips for demo in demo_voices().values()), demo_stranger()]:
        spoken = np.concatenate([read(clip) for clip in clips])
        for number, speed in enumerate(SPEEDS):
            parts = at_speed(spoken, speed)[: 8 * RATE].reshape(4, -1)
            heard = [everywhere(part, number)[place] for place, part in enumerate(parts)]
            embeddings.append([network.embed_samples(samples) for samples in heard])
    voices = np.array(embeddings)
    # Each part against the rest of its own voice, and against as much of every other voice.
    cosines = np.einsum("apd,bpd->abp", voices, unit(voices.sum(axis=1, keepdims=True) - voices))
    same = np.eye(len(voices), dtype=bool)
    own, others = cosines[same].ravel(), cosines[~same].ravel()
    gap, variance = own.mean() - others.mean(), (own.var() + others.var()) / 2 + 1e-12
    if not gap > LEAST_SEPARATION * np.sqrt(variance):
        raise EngineError(f"{network.path} could not be calibrated: it does not tell voices apart well enough.")
    slope, size = min(gap / variance, 2 * STEEPEST / gap), voices.shape[-1]
    line = np.array([slope, -slope * (own.mean() + others.mean()) / 2])
    return Space(
        centre=np.zeros(size),
        parts=np.ones((1, size)),
        nuisance=np.zeros((size, 0)),
        cohort=voices.reshape(-1, size),
        line=line,
        same_voice=np.array((1 + own.mean()) / 2),
        seldom_reached=np.zeros(0),
    )


def open_network(path: Path, brief: bool = False) -> Network:
    """Raises EngineError, naming the file, for one that is not a speaker network. It takes a second or two."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise EngineError(f"{path} is too large for a speaker network: the limit is {MAX_BYTES // 10**6} MB.")
        network = Network(path, f"Pretrained network ({path.stem})", brief=brief)
        try:
            embedding = network.embed(probe())
            usable = embedding.ndim == 1 and 16 <= len(embedding) <= 4096 and np.isfinite(embedding).all()
            usable = usable and network.embed(probe()[:25]).shape == embedding.shape
        except OSError:
            raise
        except Exception:  # onnxruntime's errors share no narrower class
            usable = False
    except OSError as error:
        raise EngineError(f"Cannot read {path}: {error.strerror}.") from error
    if not usable:
        raise EngineError(f"{path} is not a speaker network: an ONNX file that takes 80 log-mel bands of 16 kHz audio.")
    known = np.load(resources.MODELS / "campplus-probe.npy")
    if embedding.shape == known.shape and embedding @ known > SAME_WEIGHTS:
        network.label, network.kind = "Pretrained network (CAM++)", "campplus"
    else:
        network.space = _calibrated(network)
    return network
