"""The command line on a virtual microphone, through real PortAudio."""

import numpy as np
import pytest

from engine.audio.demo import demo_voices
from tests.commands import finish, spkgui, start
from tests.media import clip, write

SOPRANO, BASS, _ = demo_voices().values()
# A loaded machine must not pass for an unplugged microphone. The process says once it has had three seconds of sound.
WATCHED = """
from engine.audio import devices
devices.PATIENCE_S = 3
blocks = devices.Microphone.blocks
def watched(microphone, length=0):
    for block in blocks(microphone):
        if length < 48000 <= (length := length + len(block)):
            print("heard", file=sys.stderr, flush=True)
        yield block
devices.Microphone.blocks = watched
"""


@pytest.fixture
def talking(virtual_mic, tmp_path):
    """Bass talks on for as long as the test lasts."""
    virtual_mic.start(write(tmp_path / "talk.wav", np.tile(np.concatenate([clip(1, n) for n in range(4)]), 6)))
    return virtual_mic


def wait_for(process, text):
    assert any(text in line for line in iter(process.stderr.readline, ""))


def test_unplugged_in_mid_take_keeps_what_was_said_and_that_is_enough_to_identify(talking):
    assert spkgui("enrol", "Soprano", SOPRANO.enrolment).status == 0
    process = start("enrol", "Bass", "--seconds", 60, "--json", env=talking.env, before=WATCHED)
    wait_for(process, "heard")
    talking.unplug()
    run = finish(process)
    assert (run.status, run.lines[0]["name"]) == (1, "Bass")
    assert "The microphone stopped" in run.err

    run = finish(start("identify", "--seconds", 3, env=talking.env))
    assert run.status == 1
    assert "microphone" in run.err

    talking.plug()
    assert finish(start("devices", "--json", env=talking.env)).lines[0]["default"]
    run = finish(start("identify", "--seconds", 3, "--json", "--closed-set", env=talking.env, before=WATCHED))
    assert (run.status, run.lines[0]["name"]) == (0, "Bass")


def test_muted_from_the_start_is_an_error_and_in_mid_take_a_warning_that_loses_nothing(talking):
    talking.mute()
    run = finish(start("enrol", "Bass", "--seconds", 60, env=talking.env, before=WATCHED))
    assert (run.status, run.out) == (1, "")
    assert "microphone gives no sound" in run.err

    talking.unmute()
    process = start("enrol", "Bass", "--seconds", 60, "--json", env=talking.env, before=WATCHED)
    wait_for(process, "heard")
    talking.mute()
    wait_for(process, "microphone gives no sound")
    talking.unplug()
    assert finish(process).lines[0]["speech_s"] > 1.5
