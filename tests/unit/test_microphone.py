"""Failures that a virtual microphone cannot show, on a stand-in for sounddevice. tests/e2e has the others."""

import sys
import threading
from contextlib import closing
from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest

from engine.audio import devices, portaudio
from engine.audio.devices import Microphone, microphones
from engine.errors import MicrophoneError
from engine.types import RATE


class PortAudioError(Exception):
    pass


class Sounddevice:
    """Like the real one, it sees the hardware only when it starts. Its devices do only 44.1 kHz stereo."""

    PortAudioError = PortAudioError
    default = SimpleNamespace(device=(0, 0))

    def __init__(self):
        self.plugged = self.seen = ["Built-in", "USB Audio (hw:1,0)"]
        self.script = [0.5] * 50  # the level of each block; None is one that reports an overflow
        self.busy, self.opened = False, []
        self.closable = threading.Event()
        self.closable.set()
        self.hung, self.released = set(), threading.Event()  # opening these blocks until then

    def _initialize(self):
        self.seen = self.plugged

    def get_stream(self):
        raise RuntimeError

    def stop(self):
        pass

    _terminate = _exit_handler = stop

    def query_devices(self):
        common = {"default_samplerate": 44100.0, "max_input_channels": 2, "hostapi": 0}
        return [{"name": name, "index": index, **common} for index, name in enumerate(self.seen)]

    def InputStream(self, samplerate, blocksize, device, channels, callback, **others):
        if self.seen[device] in self.hung:
            self.released.wait()
        if self.busy or (samplerate, channels) != (44100, 2) or self.seen[device] not in self.plugged:
            raise PortAudioError
        self.opened.append(self.seen[device])

        def start():
            for number, level in enumerate(self.script):
                tone = np.sin(2 * np.pi * 1000 / 44100 * (number * blocksize + np.arange(blocksize)))
                block = np.outer(tone, [0, level or 0]).astype(np.float32)
                callback(block, blocksize, None, SimpleNamespace(input_overflow=level is None))

        return SimpleNamespace(start=start, stop=lambda **_: None, close=lambda **_: self.closable.wait())


@pytest.fixture
def hardware(monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", fake := Sounddevice())
    monkeypatch.setattr(portaudio, "_open_streams", [])
    monkeypatch.setattr(devices, "CLOSING_S", 60)
    yield fake
    fake.closable.set()
    fake.released.set()


def hear(microphone, seconds=0.7):
    heard = np.zeros(0, np.float32)
    with closing(microphone.blocks()) as blocks:
        while len(heard) < seconds * RATE:
            heard = np.concatenate([heard, *islice(blocks, 1)])
    return heard


def test_stereo_at_44100_with_a_dead_channel_arrives_as_the_engines_samples(hardware):
    heard = hear(Microphone())[:8000]
    assert np.abs(np.fft.rfft(heard)).argmax() * 2 == 1000
    assert heard[1000:].max() == pytest.approx(0.5, abs=0.02)


def test_none_at_the_start_and_a_retry_once_one_is_plugged_in(hardware):
    hardware.plugged = hardware.seen = []
    with pytest.raises(MicrophoneError, match="No microphone was found. Plug one in"):
        hear(Microphone())
    hardware.plugged = ["Headset"]
    assert hear(Microphone()).any()


def test_a_busy_one_and_a_retry_once_it_is_free(hardware):
    hardware.busy = True
    with pytest.raises(MicrophoneError, match="microphone cannot be opened.*close other programs"):
        hear(Microphone())
    hardware.busy = False
    assert hear(Microphone()).any()


def test_the_chosen_one_is_found_after_numbers_shift_and_no_other_takes_its_place(hardware):
    hardware.plugged = ["Webcam (hw:1,0)", "Built-in", "USB Audio (hw:2,0)"]
    hear(Microphone("USB Audio (hw:1,0)"))
    assert hardware.opened == ["USB Audio (hw:2,0)"]
    hardware.plugged = ["Built-in"]
    assert [device.name for device in microphones()] == ["Built-in"]
    with pytest.raises(MicrophoneError, match="no microphone called USB.*choose from: Built-in"):
        hear(Microphone("USB Audio (hw:1,0)"))


def test_no_rescan_pulls_portaudio_from_under_an_open_stream(hardware):
    with closing(Microphone().blocks()) as blocks:
        next(blocks)
        hardware.plugged = []
        assert len(microphones()) == 2
    assert microphones() == []


@pytest.mark.parametrize(
    ("script", "patient", "notice"),
    [
        ([0.5, None] + [0.5] * 130, False, devices.LOST),
        ([0] * 132, True, devices.MUTED),
    ],
)
def test_trouble_that_is_told_while_the_stream_goes_on(hardware, script, patient, notice):
    hardware.script, notices = script, []
    hear(Microphone(None, notices.append, patient), seconds=2)
    assert notices[-1] == notice


def test_one_that_stops_and_will_not_close_holds_nobody_up(hardware, monkeypatch):
    monkeypatch.setattr(devices, "CLOSING_S", 0.01)
    hardware.closable.clear()
    with pytest.raises(MicrophoneError, match="microphone stopped"):
        hear(Microphone(), seconds=5)
    assert hear(Microphone()).any()


def test_one_that_hangs_on_opening_leaves_the_others_and_a_retry_working(hardware, monkeypatch):
    hardware.hung = {"Built-in"}
    monkeypatch.setattr(portaudio, "HUNG_S", 0.1)
    with monkeypatch.context() as patch:
        for name, seconds in {"PATIENCE_S": 0.1, "OPENING_S": 0.3, "CLOSING_S": 0.01}.items():
            patch.setattr(devices, name, seconds)
        with pytest.raises(MicrophoneError, match="microphone did not start"):
            hear(Microphone("Built-in", (notices := []).append))
    assert notices == [devices.SLOW]
    assert len(microphones()) == 2
    assert hear(Microphone("USB")).any()
    hardware.hung = set()
    assert hear(Microphone("Built-in")).any()


def test_stop_ends_the_stream_even_before_it_has_begun(hardware):
    (microphone := Microphone()).stop()
    assert list(microphone.blocks()) == []
