import threading
from itertools import pairwise

import soundfile

from engine.audio.demo import demo_meeting
from engine.errors import MicrophoneError
from engine.types import RATE
from spkgui import settings
from tests.gui.driving import (
    ALTO,
    BASS,
    SOPRANO,
    answer,
    banner,
    choose,
    click,
    click_plot,
    clip,
    drop,
    hush,
    names,
    press,
    settle,
    wait_for,
)


def lanes(page):
    return {name: place for place, name in page.timeline.figure.y_ticks} if page.timeline.figure else {}


def test_a_stranger_is_heard_and_named_while_listening_goes_on(demo_window, microphone, played):
    window, more = demo_window, threading.Event()
    microphone.say(
        clip(BASS, 0),
        clip(BASS, 1),
        hush(2),
        *(clip(None, n) for n in range(3)),
        hush(2),
        more,
        clip(None, 2),
        clip(None, 1),
        threading.Event(),
    )
    press(window, "Ctrl+L")
    page, listening = window.page, window.controller.listening
    wait_for(lambda: "Unknown 1" in listening.talk_s and listening.current is None and "Unknown 1" in lanes(page))
    assert window.windowTitle() == "spkgui"
    click_plot(page.timeline, 10, lanes(page)["Unknown 1"])
    wait_for(lambda: played)
    assert len(played[-1]) > 2 * RATE and names(window) == [SOPRANO, BASS, ALTO]
    click(page.shares.name)
    answer("Dee")
    wait_for(lambda: "Dee" in window.controller.trainer.recognizer.speakers)
    assert "Dee" in lanes(page) and "Unknown 1" not in lanes(page)
    more.set()
    wait_for(lambda: page.speaker.text() == "Dee")
    assert window.windowTitle() == "Dee - spkgui"
    press(window, "Ctrl+L")
    settle(window)
    assert listening.turns[-1].label == "Dee" and not (settings.data_folder() / "logs").exists()


def test_a_file_gives_lanes_and_shares_and_is_exported(demo_window, tmp_path):
    soundfile.write(meeting := tmp_path / "meeting.wav", demo_meeting(), RATE)
    page = demo_window.show_page("Listen")
    drop(demo_window, [meeting])
    settle(demo_window)
    assert {SOPRANO, BASS, ALTO, "Unknown 1"} <= set(lanes(page))
    table = page.shares.table
    assert 97 <= sum(int(table.topLevelItem(row).text(2)[:-1]) for row in range(table.topLevelItemCount())) <= 103
    for form in ("RTTM", "CSV", "Audacity"):
        choose(page.export, form)
        answer(tmp_path / "turns")
        settle(demo_window)
    lines = [len((tmp_path / f"turns.{suffix}").read_text().splitlines()) for suffix in ("rttm", "csv", "txt")]
    count = len(demo_window.controller.listening.turns)
    assert lines == [count, count + 1, count]


def test_the_log_and_the_timeline_survive_a_failing_microphone(demo_window, microphone):
    page = demo_window.show_page("Listen")
    page.keep_log.click()
    microphone.say(clip(BASS, 0), clip(BASS, 1), MicrophoneError("The microphone stopped."))
    click(page.start)
    settle(demo_window)
    (log,) = (settings.data_folder() / "logs").iterdir()
    assert BASS in log.read_text() and BASS in lanes(page) and "microphone" in banner(demo_window)
    microphone.say(clip(ALTO, 0), clip(ALTO, 1))
    click(demo_window.banner.offer)
    settle(demo_window)
    assert {BASS, ALTO} <= set(lanes(page))


def test_live_turns_never_overlap_and_count_towards_the_shares_at_once(demo_window, microphone):
    listening, drawn = demo_window.controller.listening, []
    listening.changed.connect(lambda: drawn.append(listening.spans()))
    microphone.say(clip(BASS), clip(None), clip(ALTO, 0), clip(ALTO, 1), threading.Event())
    press(demo_window, "Ctrl+L")
    wait_for(lambda: listening.shares().get(ALTO))
    assert ALTO not in listening.talk_s
    assert all(first[1] <= second[0] + 1e-6 for spans in drawn for first, second in pairwise(spans))
