"""Microphones and playback. Listing and playing can block, so never on the GUI thread."""

import queue
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from typing import Any

import numpy as np
import soxr

from engine.audio import portaudio
from engine.audio.portaudio import Device
from engine.audio.resample import Converter
from engine.errors import EngineError, MicrophoneError
from engine.types import RATE, Samples

BLOCK_S = 0.016
PATIENCE_S = 1.5  # without a block
OPENING_S = portaudio.HUNG_S + 1
CLOSING_S = 0.4
MUTED_S = 1.7  # of exact zeros
MAX_BACKLOG_S = 60.0
MAX_CHANNELS = 8  # sound servers claim 32 or more, and copy two into them all

MUTED = "The microphone gives no sound at all. Unmute it, and check that the system lets spkgui use it."
LOST = "Some sound from the microphone was lost. Close other programs if this goes on."
SLOW = "The microphone is slow to start. If it does not, check its plug or choose another."
HUNG = "The microphone did not start. Check its plug, or choose another, and try again."
STOPPED = "The microphone stopped. Check its plug and try again."
BUSY = "The microphone cannot be opened. Check its plug, close other programs that use it, and try again."


def microphones() -> list[Device]:
    """The inputs that are connected now. While a stream is open, those that were when it opened."""
    return portaudio.rescan()


class Microphone:
    """A source for one use, open only while `blocks()` runs. `name` None is the system's default.

    `on_notice` is told, on the thread that runs `blocks()`, of trouble that does not end the stream, and gets "" once
    sound is back. Exact zeros are such trouble, since noise gates give them in every pause. Only when they are all
    that there has been is it an error, and never if `patient`, as for a level meter or for listening all day.
    """

    def __init__(
        self, name: str | None = None, on_notice: Callable[[str], None] | None = None, patient: bool = False
    ) -> None:
        self.name, self.patient = name, patient
        self.lost_blocks = 0
        self._on_notice = on_notice or (lambda notice: None)
        self._converter: Converter
        self._stopped = threading.Event()
        self._arrived: queue.SimpleQueue[np.ndarray | Exception | None] = queue.SimpleQueue()

    def _receive(self, block: np.ndarray, frames: int, time: Any, status: Any) -> None:
        """On PortAudio's thread."""
        full = self._arrived.qsize() * BLOCK_S > MAX_BACKLOG_S
        self.lost_blocks += full or status.input_overflow
        if not full:
            self._arrived.put(block.copy())

    def _open(self, device: Device) -> Any:
        channels = device.channels if device.channels <= MAX_CHANNELS else 2
        self._converter = Converter(device.rate, channels)
        return portaudio.load().InputStream(
            samplerate=device.rate,
            blocksize=round(BLOCK_S * device.rate),
            device=device.index,
            channels=channels,
            dtype="float32",
            callback=self._receive,
            dither_off=True,
        )

    def _start(self, stack: ExitStack) -> None:
        sounddevice = portaudio.load()
        try:
            stack.enter_context(portaudio.running(self.name, self._open))
        except sounddevice.PortAudioError as error:
            raise MicrophoneError(BUSY) from error

    def _hold_open(self) -> None:
        """On a thread of its own, since opening or closing a broken device can block for ever."""
        try:
            with ExitStack() as stack:
                try:
                    self._start(stack)
                except MicrophoneError:
                    portaudio.rescan()  # it may have been plugged in, or moved, since the last scan
                    self._start(stack)
                self._stopped.wait()
        except Exception as error:
            self._arrived.put(error)

    def _next(self, patience_s: float) -> Samples | None:
        """All that has arrived, as one block, so that a slow reader catches up. None once stopped."""
        arrived = [self._arrived.get(timeout=patience_s)]
        while isinstance(arrived[-1], np.ndarray) and not self._arrived.empty():
            arrived.append(self._arrived.get())
        if isinstance(arrived[-1], Exception):
            raise arrived[-1]
        blocks = [block for block in arrived if isinstance(block, np.ndarray)]
        return self._converter.convert(np.concatenate(blocks)) if blocks else None

    def _converted(self) -> Iterator[Samples]:
        failure = HUNG
        try:
            try:
                block = self._next(PATIENCE_S)
            except queue.Empty:
                self._on_notice(SLOW)
                block = self._next(OPENING_S - PATIENCE_S)
                self._on_notice("")
            failure = STOPPED
            while block is not None:
                yield block
                block = None if self._stopped.is_set() else self._next(PATIENCE_S)
        except queue.Empty as error:
            raise MicrophoneError(failure) from error

    def blocks(self) -> Generator[Samples, None, None]:
        portaudio.load()
        holder = threading.Thread(target=self._hold_open, name="microphone", daemon=True)
        holder.start()
        zeros, any_sound, notice = 0, False, ""
        try:
            for block in self._converted():
                zeros = 0 if block.any() else zeros + len(block)
                any_sound = any_sound or bool(block.any())
                muted = zeros > MUTED_S * RATE
                if muted and not (any_sound or self.patient):
                    raise MicrophoneError(MUTED)
                if notice != (notice := MUTED if muted else LOST if self.lost_blocks else ""):
                    self._on_notice(notice)
                if len(block):
                    yield block
        finally:
            self._stopped.set()
            holder.join(CLOSING_S)
            if holder.is_alive():
                portaudio.abandon()

    def stop(self) -> None:
        self._stopped.set()
        self._arrived.put(None)


def play(samples: Samples) -> None:
    """Starts playing, in place of whatever was, and returns."""
    sounddevice = portaudio.load()
    try:
        with portaudio.turn():
            rate = sounddevice.query_devices(kind="output")["default_samplerate"]  # many refuse 16 kHz
            sounddevice.play(soxr.resample(np.asarray(samples, np.float32), RATE, rate), rate)
    except (sounddevice.PortAudioError, ValueError) as error:
        raise EngineError("Nothing could be played. Check the loudspeakers.") from error


def stop_playing() -> None:
    with portaudio.turn():
        portaudio.load().stop()
