"""Whether a room and its microphone are fit to use, from a moment of quiet and then a voice."""

from dataclasses import dataclass

import numpy as np

from engine.dsp import voice
from engine.dsp.frames import decibels, rms
from engine.live.monitor import CLIPPING
from engine.recognizer import Recognizer
from engine.types import HOP, HOP_S, RATE, Samples

QUIET_S = 2.0
SPEECH_S = 3.0
_LEAST_SPEECH_S = 1.0
_LEAST_SPEECH_DB = -45.0
_LEAST_MARGIN_DB = 15.0
_MOST_CLIPPED = 0.005


@dataclass(frozen=True)
class RoomReport:
    ready: bool
    headline: str
    advice: str  # the one thing to do
    levels: str = ""


def check_room(samples: Samples, recognizer: Recognizer | None = None) -> RoomReport:
    """`samples` open with `QUIET_S` of quiet. With a `recognizer`, the voice should be an enrolled one."""
    quiet, spoken = np.split(samples, [round(QUIET_S * RATE)])
    if not samples.any():
        return RoomReport(False, "The microphone is silent", "Unmute it, or choose another microphone above.")
    if voice.speech_seconds(quiet) > QUIET_S / 3:
        return RoomReport(False, "Somebody was talking", "Ask for quiet, turn off any television, and check again.")
    mask = voice.voice_mask(spoken)
    if mask.sum() * HOP_S < _LEAST_SPEECH_S:
        return RoomReport(False, "No voice was heard", "Check that the right microphone is chosen, and speak near it.")
    speech = spoken[: len(mask) * HOP].reshape(-1, HOP)[mask].ravel()
    noise_db, speech_db = (float(decibels(rms(part - part.mean()) ** 2)) for part in (quiet, speech))
    room = f"at {noise_db:.0f} dBFS" if quiet.any() else "silenced by the microphone"
    levels = f"The room is {room}, and the voice is at {speech_db:.0f} dBFS."
    if np.mean(np.abs(speech) >= CLIPPING) > _MOST_CLIPPED:
        return RoomReport(False, "Too loud", "The sound is clipped. Turn the microphone down, or move back.", levels)
    if speech_db < _LEAST_SPEECH_DB:
        return RoomReport(False, "Too quiet", "Turn the microphone up, or move closer to it.", levels)
    if speech_db - noise_db < _LEAST_MARGIN_DB:
        return RoomReport(False, "Too noisy", "Move closer to the microphone, or away from fans.", levels)
    if recognizer is None:
        return RoomReport(True, "Ready", "The microphone and the room are good. Enrol somebody next.", levels)
    if (name := recognizer.analyse(spoken).verdict.name) is None:
        advice = "The sound is good. If that was an enrolled speaker, add a take of them in this room."
        return RoomReport(False, "The voice was not recognised", advice, levels)
    return RoomReport(True, "Ready", f"The microphone and the room are good, and that was {name}.", levels)
