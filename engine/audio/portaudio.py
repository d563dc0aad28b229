"""PortAudio itself: loading it, and its list of devices. These calls can block, so never on the GUI thread."""

import atexit
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from engine.errors import MicrophoneError

HUNG_S = 7.0  # a Bluetooth headset takes seconds to start

_open_streams: list[object] = []  # with those that are still opening, or will not close


class _Turns:
    """PortAudio cannot open streams or list devices on two threads at once. A call that hangs loses its turn."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._began: float | None = None  # when the turn in progress did

    @contextmanager
    def take(self) -> Iterator[None]:
        with self._changed:
            while self._began is not None and (left := self._began + HUNG_S - time.monotonic()) > 0:
                self._changed.wait(left)
            ours = self._began = time.monotonic()
        try:
            yield
        finally:
            with self._changed:
                if self._began == ours:
                    self._began = None
                    self._changed.notify_all()


turn = _Turns().take


@dataclass(frozen=True)
class Device:
    name: str
    rate: float
    channels: int
    default: bool
    index: int  # shifts as devices come and go; remember the name


def load() -> Any:
    """The sounddevice module."""
    try:
        import sounddevice
    except Exception as error:  # its own PortAudioError among them, which cannot be named without the module
        raise MicrophoneError(
            "The microphone needs PortAudio, which did not load. On Debian or Ubuntu: sudo apt install libportaudio2"
        ) from error
    return sounddevice


def _inputs() -> list[Device]:
    """As of the last scan. Windows lists each device under several host APIs, so only the default's is kept."""
    sounddevice = load()
    found = [device for device in sounddevice.query_devices() if device["max_input_channels"]]
    default = next((device for device in found if device["index"] == sounddevice.default.device[0]), None)
    return [
        Device(d["name"], d["default_samplerate"], d["max_input_channels"], d is default, d["index"])
        for d in found
        if default is None or d["hostapi"] == default["hostapi"]
    ]


def _playing(sounddevice: Any) -> bool:
    with suppress(RuntimeError, sounddevice.PortAudioError):  # nothing has been played yet
        return bool(sounddevice.get_stream().active)
    return False


def rescan() -> list[Device]:
    """PortAudio looks for devices only as it starts. A restart would break open streams, so then it is left out."""
    sounddevice = load()
    with turn():
        try:
            if not (_open_streams or _playing(sounddevice)):
                sounddevice.stop()
                with suppress(sounddevice.PortAudioError):  # the last restart may have failed
                    sounddevice._terminate()
                sounddevice._initialize()
            return _inputs()
        except sounddevice.PortAudioError as error:
            raise MicrophoneError("The sound system does not answer. Check the microphone and try again.") from error


def _find(name: str | None) -> Device:
    """The default for None. Otherwise the device of that name, on any ALSA card, or the only one that contains it."""
    devices = _inputs()
    if not devices:
        raise MicrophoneError("No microphone was found. Plug one in and try again.")
    if not name:
        return max(devices, key=lambda device: device.default)
    part = re.sub(r"\s*\(hw:\d+,\d+\)$", "", name).casefold()
    matches = [d for d in devices if d.name == name][:1] or [d for d in devices if part in d.name.casefold()]
    if len(matches) != 1:
        problem = "More than one microphone is" if matches else "There is no microphone"
        raise MicrophoneError(
            f"{problem} called {name}. Plug it in, or choose from: {', '.join(d.name for d in devices)}."
        )
    return matches[0]


@contextmanager
def running(name: str | None, open_stream: Callable[[Device], Any]) -> Iterator[None]:
    """Starts a stream on an input, and closes it even if that fails, which sounddevice's own `with` does not."""
    with ExitStack() as stack:
        with turn():
            _open_streams.append(open_stream)
            stack.callback(_open_streams.remove, open_stream)
            stream = open_stream(_find(name))
            stack.callback(stream.close, ignore_errors=True)
            stack.callback(stream.stop, ignore_errors=True)
            stream.start()
        yield


def abandon() -> None:
    """For when a stream will not open or close: at exit, sounddevice would wait for it for ever."""
    atexit.unregister(load()._exit_handler)
