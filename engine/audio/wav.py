"""Two things in a WAV's header that FFmpeg would get wrong, without a word."""

from dataclasses import dataclass

_TAG_BYTES = 1024  # some programs add a short tag after the end that the header declares


@dataclass(frozen=True)
class Quirks:
    big_endian: bool  # FFmpeg reads such a header, but then takes the samples for little-endian ones
    unfinished: bool  # the recorder died after it last wrote the length, and FFmpeg would stop there


def quirks(header: bytes, size: int) -> Quirks:
    """Of a file of `size` bytes that starts with `header`. Neither, if it is not a WAV."""
    length = {b"RIFF": header[4:8], b"RIFX": header[7:3:-1], b"RF64": header[20:28]}.get(header[:4])
    return Quirks(header[:4] == b"RIFX", length is not None and int.from_bytes(length, "little") + _TAG_BYTES < size)
