from dataclasses import replace

import numpy as np
import pytest

from engine.audio.files import Replay
from engine.dsp import degrade
from engine.live.identify import identify
from engine.live.labels import Labeller
from engine.live.listen import Listener
from engine.live.segments import Segment, joined
from engine.live.takes import record
from engine.presets import PRESETS
from engine.recognizer import train
from engine.training import recording_of
from engine.types import RATE
from tests.speech import tasks


def at_once(samples, block_s=0.05):
    return Replay(samples, None, block_s)


def test_recording_stops_by_itself_at_ten_seconds_of_speech(speech):
    spoken = next(iter(tasks.corpus(speech)[0].values()))["same-day"]
    assert 12 <= len(record(at_once(np.pad(spoken, (2 * RATE, 0))))) / RATE <= 15


def test_looking_many_times_names_no_more_strangers_than_looking_once(speech):
    found = tasks.streamed(speech, tasks.task(speech, "classroom").recognizer())
    live, once = tasks.figures(found["live"]), tasks.figures(found["once"])
    assert live["strangers named"] <= max(once["strangers named"], 2)
    assert live["misnamed"] <= 1
    assert live["not named"] <= 15
    assert np.median([len(a.samples) / RATE for _, a in found["live"] if a.verdict.name]) < 4.5  # of the 6 s


def test_identify_gives_up_on_silence(speech):
    recognizer = tasks.task(speech, "classroom").recognizer()
    assert identify(recognizer, at_once(np.zeros(60 * RATE, np.float32)), max_s=3).verdict.outcome == "no_speech"


@pytest.mark.parametrize(("pretrained", "most_wrong"), [(False, 10), (True, 2.5)])
def test_a_meeting_is_followed_and_each_stranger_keeps_a_number(speech, campplus, pretrained, most_wrong):
    meeting = tasks.meeting(speech, 2)  # one of the ten in docs/figures.md
    recognizer = meeting.task.recognizer(tasks.remembering(campplus) if pretrained else None)
    turns = list(Listener(recognizer).turns(at_once(meeting.samples, 1)))
    wrong, strangers = meeting.score(turns)
    assert wrong <= most_wrong
    assert len({number for number, _ in strangers}) == 2
    assert all(number and share >= 90 for number, share in strangers)
    assert all(before.end_s <= after.start_s < after.end_s for before, after in zip(turns, turns[1:], strict=False))


@pytest.mark.parametrize(("number", "most_in_turns", "most_live"), [(0, 8, 30), (5, 2, 15)])
def test_a_stranger_seldom_gets_the_name_of_somebody_who_has_spoken(speech, number, most_in_turns, most_live):
    meeting = tasks.meeting(speech, number)  # the two where the strangers are most like somebody enrolled
    _, in_turns, live = meeting.listened(meeting.task.recognizer())
    assert in_turns <= most_in_turns
    assert live <= most_live


def test_a_strangers_words_are_cut_off_a_stretch_that_would_give_them_a_name(speech):
    voices = list(tasks.corpus(speech)[0].values())
    enrolled = {str(number): [recording_of(takes["enrol"])] for number, takes in enumerate(voices[:10])}
    labeller = Labeller(train(PRESETS["default"], enrolled, tasks.CACHE))

    def is_cut(first, second):
        parts = (
            Segment(0, 5, degrade.at_level(first["same-day"][: 5 * RATE], 0.05), 0),
            Segment(5, 7, degrade.at_level(second["same-day"][-2 * RATE :], 0.05), 0),
        )
        return len(labeller.judge_apart(replace(joined(parts), parts=parts))) == 2

    assert sum(map(is_cut, voices[:10], voices[10:20])) >= 8
    assert sum(map(is_cut, voices[:10], voices[:10])) <= 1


def test_turns_do_not_depend_on_how_the_audio_arrives(speech):
    meeting = tasks.meeting(speech)
    listened = [
        list(Listener(meeting.task.recognizer()).turns(at_once(meeting.samples[: 20 * RATE], block_s)))
        for block_s in (0.016, 7)
    ]
    assert len(listened[0]) >= 3
    assert listened[0] == listened[1]


def test_nobody_speaks_in_noise(speech):
    noise = degrade.coloured_noise(20 * RATE, np.random.default_rng(0)) / 100
    assert list(Listener(tasks.meeting(speech).task.recognizer()).turns(at_once(noise, 1))) == []
