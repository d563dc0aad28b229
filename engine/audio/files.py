"""Audio files, judged by their content."""

import io
import re
import threading
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from engine.audio import pyav, wav
from engine.audio.resample import Converter
from engine.errors import EngineError
from engine.types import RATE, Samples

MAX_FILE_S = 24 * 3600
MAX_WHOLE_S = 1800  # for `read`, which holds it all in memory
LOWEST_RATE, HIGHEST_RATE = 4000, 768000
MAX_CHANNELS = 64
_BLOCK = 65536  # samples, over all channels
_OPTIONS = {
    "protocol_whitelist": "none",  # so that a playlist cannot make FFmpeg open a second file or a URL
    "max_probe_packets": "1",  # or it searches every WAV for hidden codecs, which is nine tenths of the work
}


class _File(io.BufferedReader):
    name = ""  # given a name, FFmpeg would take any bytes at all in a file called .gsm or .ul for sound

    def seek(self, offset: int, whence: int = 0) -> int:
        """A damaged file sends FFmpeg to places that do not exist. PyAV would print the exception."""
        try:
            return super().seek(offset, whence)
        except OSError:
            return -1


def _big_endian(track: Any) -> Any:
    big = pyav.load().CodecContext.create(re.sub("le$", "be", track.name or ""), "r")
    big.sample_rate, big.layout = track.cctx.sample_rate, track.cctx.layout
    return big


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Any, Any]]:
    """The track that a player would play, and its decoder."""
    av = pyav.load()

    try:
        with _File(io.FileIO(path)) as file:
            quirks = wav.quirks(file.peek(), path.stat().st_size)
            options = _OPTIONS | ({"ignore_length": "1"} if quirks.unfinished else {})
            with av.open(file, "r", container_options=options) as container:
                if not container.streams.audio:
                    raise EngineError(f"{path} has no sound in it.")
                track = max(
                    container.streams.audio, key=lambda track: av.stream.Disposition.default in track.disposition
                )
                yield track, _big_endian(track) if quirks.big_endian else track
    except (av.FFmpegError, ValueError) as error:
        raise EngineError(f"{path} is not audio that can be read, or is too damaged or unfinished.") from error
    except OSError as error:
        raise EngineError(f"Cannot read {path}: {error.strerror}.") from error


def is_audio(path: Path) -> bool:
    with suppress(EngineError), _opened(path):
        return True
    return False


def _frames(track: Any, decoder: Any) -> Iterator[Any]:
    """What can be decoded of a file that is damaged or was never finished. It is an error only if nothing can."""
    av = pyav.load()

    decoded, failure = False, None
    try:
        for packet in track.container.demux(track):
            try:
                for frame in decoder.decode(packet):
                    decoded = True
                    yield frame
            except av.FFmpegError as error:
                failure = error
    except av.FFmpegError as error:
        failure = error
    if failure and not decoded:
        raise failure


def _as_floats(frame: Any) -> np.ndarray:
    """(samples, channels), full scale being 1."""
    array = frame.to_ndarray()
    array = array.T if frame.format.is_planar else array.reshape(frame.samples, -1)
    if array.dtype.kind == "f":
        return array
    scale = np.float32(2.0 ** (1 - 8 * array.itemsize))
    return array.astype(np.float32) * scale - (array.dtype.kind == "u")


def _converted(frames: Iterable[Any], rate: int, channels: int) -> Iterator[Samples]:
    converter = Converter(rate, channels)
    pending, size = [np.zeros((0, channels), np.float32)], 0
    for frame in frames:
        pending.append(_as_floats(frame))
        if (size := size + pending[-1].size) >= _BLOCK:
            yield converter.convert(np.concatenate(pending))
            del pending[1:]
            size = 0
    yield converter.convert(np.concatenate(pending), last=True)


class FileSource:
    """A file as a stream of blocks. `seconds` is its length, if its header says, once the first block has come."""

    def __init__(self, path: Path, max_s: int = MAX_FILE_S) -> None:
        self.path, self._max_s = path, max_s
        self.seconds: float | None = None
        self._stopped = threading.Event()

    def _check_length(self, seconds: float) -> None:
        if seconds > self._max_s:
            limit = f"{self._max_s // 3600} hours" if self._max_s > 3600 else f"{self._max_s // 60} minutes"
            raise EngineError(f"{self.path} is longer than {limit}. Cut it into shorter files.")

    def blocks(self) -> Generator[Samples, None, None]:
        length = 0
        with _opened(self.path) as (track, decoder):
            self.seconds = track.container.duration and track.container.duration / 1e6
            self._check_length(self.seconds or 0)
            # Recordings that were joined, or saved from a stream, may change their format on the way.
            for (rate, channels), frames in groupby(_frames(track, decoder), lambda f: (f.rate, f.layout.nb_channels)):
                if not LOWEST_RATE <= rate <= HIGHEST_RATE or channels > MAX_CHANNELS:
                    raise EngineError(
                        f"{self.path} has {channels} channels at {rate} Hz. Save it with at most {MAX_CHANNELS}, "
                        f"at {LOWEST_RATE // 1000} to {HIGHEST_RATE // 1000} kHz."
                    )
                for block in _converted(frames, rate, channels):
                    if self._stopped.is_set():
                        return
                    self._check_length((length := length + len(block)) / RATE)
                    yield block

    def stop(self) -> None:
        self._stopped.set()


class Replay:
    """Samples as a stream of small blocks: `speed` times as fast as they were spoken, or at once for None."""

    def __init__(self, samples: Samples, speed: float | None = 1.0, block_s: float = 0.016) -> None:
        self.samples, self.speed, self._block = samples, speed, round(block_s * RATE)
        self._stopped = threading.Event()

    def blocks(self) -> Generator[Samples, None, None]:
        started = time.monotonic()
        for start in range(0, len(self.samples), self._block):
            due = started + start / RATE / self.speed if self.speed else 0
            if self._stopped.wait(max(0, due - time.monotonic())):
                return
            yield self.samples[start : start + self._block]

    def stop(self) -> None:
        self._stopped.set()


def read(path: Path) -> Samples:
    """A whole file. For one that may be long, stream it: see `engine.live.takes.gather`."""
    return np.concatenate([np.zeros(0, np.float32), *FileSource(path, MAX_WHOLE_S).blocks()])
