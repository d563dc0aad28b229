"""One voice, saved in the many ways that recorders, phones and corpora save it."""

from functools import cache

import av
import numpy as np
import soundfile
import soxr

from engine.audio.demo import demo_voices
from engine.audio.files import read
from engine.types import RATE


@cache
def clip(voice=0, number=0):
    return read(list(demo_voices().values())[voice].clips[number])


def write(path, samples, rate=RATE, gains=(1,), **options):
    """Through libsndfile, so that FFmpeg does not only read its own output."""
    soundfile.write(path, np.outer(soxr.resample(samples, RATE, rate), gains), rate, **options)
    return path


def encode(path, samples, container, codec, rate=48000, layout="stereo", video=None):
    with av.open(path, "w", format=container) as file:
        pictures = file.add_stream(video, 25, width=64, height=48) if video else None
        stream = file.add_stream(codec, rate, layout=layout)
        if pictures:
            for _ in range(5):
                file.mux(pictures.encode(av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8))))
            file.mux(pictures.encode(None))
        for start in range(0, len(samples), 1000):
            frame = av.AudioFrame.from_ndarray(samples[None, start : start + 1000], format="flt", layout="mono")
            frame.rate, frame.pts = RATE, start
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))
    return path


def likeness(one, other):
    """The correlation of two signals at their best alignment, whatever their gain or sign."""
    size = len(one) + len(other)
    overlap = np.fft.irfft(np.fft.rfft(one, size) * np.fft.rfft(other, size).conj(), size)
    return np.abs(overlap).max() / np.linalg.norm(one) / np.linalg.norm(other)


def saved_every_way(folder, samples):
    """Each file's name says how it was made."""
    for subtype in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW", "ALAW", "IMA_ADPCM", "MS_ADPCM"):
        yield write(folder / f"{subtype}.wav", samples, subtype=subtype)
    for kind in ("WAVEX", "RF64", "W64", "AIFF", "AU", "CAF", "FLAC", "OGG"):
        yield write(folder / f"libsndfile.{kind.lower()}", samples, format=kind)
    for subtype in ("PCM_U8", "PCM_16", "PCM_24", "FLOAT"):
        yield write(folder / f"big-endian-{subtype}.wav", samples, gains=(1, 1), subtype=subtype, endian="BIG")
    yield write(folder / "TIMIT.WAV", samples, format="NIST")
    yield write(folder / "really-flac.mp3", samples, format="FLAC")
    yield write(folder / "really-wav.gsm", samples, format="WAV")
    yield write(folder / "no extension, 50%d 声", samples, format="WAV")
    for rate in (8000, 11025, 44100, 192000):
        yield write(folder / f"{rate}-hz.wav", samples, rate)
    channels = {"dead-left": (0, 1), "dead-right": (1, 0), "inverted": (1, -1), "third-of-six": (0, 0, 1, 0, 0, 0)}
    for name, gains in (channels | {"sixteen": (1, -1) * 8, "quiet": (0.01,)}).items():
        yield write(folder / f"{name}.wav", samples, gains=gains, subtype="PCM_24")
    soundfile.write(path := folder / "spaced-microphones.wav", np.c_[samples, np.roll(samples, 16)], RATE)
    yield path
    yield write(folder / "ten-planar-channels.ogg", samples, gains=(1,) * 10)
    yield write(folder / "lame.mp3", samples, 44100, (1, 1))
    yield encode(folder / "phone.m4a", samples, "ipod", "aac", 44100)
    yield encode(folder / "lossless.m4a", samples, "ipod", "alac")
    yield encode(folder / "stream.aac", samples, "adts", "aac")
    yield encode(folder / "message.opus", samples, "ogg", "libopus", layout="mono")
    yield encode(folder / "browser.webm", samples, "webm", "libopus")
    yield encode(folder / "video.mp4", samples, "mp4", "aac", video="mpeg4")
    yield encode(folder / "camcorder.mts", samples, "mpegts", "ac3", video="mpeg2video")
    yield encode(folder / "dvd.mpg", samples, "mpeg", "mp2", video="mpeg2video")
