import threading

import numpy as np
import pytest

from engine.audio.files import read
from engine.errors import MicrophoneError
from engine.presets import PRESETS
from engine.types import RATE
from spkgui.gui.explore import methods
from tests.gui.driving import BASS, SOPRANO, click, click_plot, clip, hush, press, settle, wait_for


def tab(window, name):
    result = window.show_page("Explore").show_tab(name)
    settle(window)
    return result


def column(table, place):
    return [table.topLevelItem(row).text(place) for row in range(table.topLevelItemCount())]


def test_explore_says_what_it_needs_first(window):
    assert window.show_page("Explore").welcome.enrol.isVisible()
    window.controller.roster.add_demo()
    message = tab(window, "All methods").message
    assert message.isVisible() and "Identify somebody first" in message.text()


def test_all_methods_answer_side_by_side_and_spoiling_changes_their_answers(demo_window, played):
    page = tab(demo_window, "All methods")
    assert [name.strip() for name in column(page.table, methods.METHOD)] == list(PRESETS)
    assert column(page.table, methods.CLOSEST).count(SOPRANO) >= len(PRESETS) - 1
    assert all(float(margin) > 0 for margin in column(page.table, methods.MARGIN))
    assert all("ms" in time for time in column(page.table, methods.TIME))
    page.room.click()
    page.telephone.click()
    page.level.setValue(page.level.maximum())
    click(page.hear)
    settle(demo_window)
    clean = demo_window.controller.answers.analysis.samples
    assert len(played[-1]) == len(clean) and abs(np.corrcoef(played[-1], clean)[0, 1]) < 0.6
    for before, after in zip(column(page.table, methods.ANSWER), column(page.table, methods.SPOILED), strict=True):
        assert after.startswith("≠") == (after.removeprefix("≠ ") != before.removeprefix("≠ "))
    assert any(after.startswith("≠") for after in column(page.table, methods.SPOILED))


def test_a_clicked_frame_is_heard_and_fuzziness_spreads_its_memberships(demo_window, played):
    start_s, end_s = max(demo_window.page.plots.views["waveform"].figure.spans, key=np.ptp)
    click_plot(demo_window.page.plots.views["waveform"], (start_s + end_s) / 2, 0)
    settle(demo_window)
    page = demo_window.page.tabs.currentWidget().children()[-1]
    assert page.frame.value() == pytest.approx(50 * (start_s + end_s), abs=2) and 0 < len(played[-1]) < RATE / 4
    assert "is nearest" in page.summary.text()
    largest = []
    for fuzziness in (105, 300):
        page.fuzziness.setValue(fuzziness)
        settle(demo_window)
        largest.append(page.views["nearest"].figure.series[0].x[0])
    assert largest[0] > 0.3 > 0.1 > largest[1]


def test_a_codebook_is_trained_one_step_at_a_time(demo_window):
    page = tab(demo_window, "Training")
    page.method.setCurrentText("kmeans")
    page.method.activated.emit(0)
    settle(demo_window)
    first, objective = page.codewords.figure.series[1].x, page.objective.figure.series[1].y[0]
    click(page.step)
    assert page.codewords.figure.title.endswith("iteration 2") and page.objective.figure.series[1].y[0] < objective
    assert not np.allclose(page.codewords.figure.series[1].x, first)
    page.iteration.setValue(page.iteration.maximum() - 1)
    click(page.run)
    wait_for(lambda: "Run" in page.run.text())
    assert page.iteration.value() == page.iteration.maximum()


def test_the_running_evidence_ends_at_the_answer_above_the_unknown_line(demo_window):
    best, *others, line = tab(demo_window, "Evidence").view.figure.series
    assert (best.label, line.label) == (SOPRANO, "Unknown line") and len(best.x) > 5
    assert best.y[-1] == pytest.approx(demo_window.controller.answers.analysis.evidence.max(), abs=0.5)
    assert best.y[-1] > line.y[0] > max(other.y[-1] for other in others)


def test_strictness_shows_both_error_rates_and_changes_the_decision(demo_window):
    page, trainer = tab(demo_window, "Strictness"), demo_window.controller.trainer
    strangers, own = (np.average(series.x, weights=series.y) for series in page.view.figure.series)
    assert strangers < 0 < own
    page.line.setValue(9.2)
    page.line.sigDragged.emit(page.line)
    wait_for(lambda: not page.applying.isActive())
    settle(demo_window)
    assert trainer.recognizer.recipe.decision.confidence == 0.9999 and "99.99%" in page.setting.text()
    assert "Own voices given no name" in page.rates.text() and "Strangers given a name: 0%" in page.rates.text()
    click(page.reset)
    assert trainer.recipe == PRESETS["default"]


def test_the_room_check_ends_in_ready_or_in_one_fix(demo_window, microphone):
    voice = np.concatenate([read(clip(BASS, 0)), read(clip(BASS, 1))])
    din = hush(2.2 + len(voice) / RATE, voice.std() / 3)
    scenes = {
        "Ready": [hush(2.2), voice],
        "Too quiet": [hush(2.2, 1e-6), voice * (0.002 / voice.std())],
        "Too loud": [hush(2.2), np.clip(voice * 30, -1, 1)],
        "Too noisy": [din + np.pad(voice, (len(din) - len(voice), 0))],
        "Somebody was talking": [voice],
        "No voice was heard": [hush(5)],
        "The voice was not recognised": [hush(2.2), clip(None, 0), clip(None, 1)],
        "Microphone trouble": [MicrophoneError("The microphone stopped.")],
    }
    for headline, sounds in scenes.items():
        microphone.say(*sounds)
        if demo_window.page_name == "Room check":
            click(demo_window.page.again)
        else:
            press(demo_window, "Ctrl+K")
        settle(demo_window)
        assert demo_window.page.headline.text() == headline


def test_the_evidence_grows_while_the_person_talks(demo_window, microphone):
    demo_window.controller.trainer.set_strictness(0.9999)
    view, page, more = tab(demo_window, "Evidence").view, demo_window.page, threading.Event()
    speech = read(clip(BASS))
    microphone.say(speech[: int(1.3 * RATE)], more, speech[int(1.3 * RATE) :])
    click(page.strip.identify)
    wait_for(lambda: view.figure and view.figure.series[0].label == BASS)
    assert page.strip.answer.text() == "Listening…" and view.figure.series[-1].label == "Unknown line"
    so_far = view.figure.series[0].x[-1]
    more.set()
    settle(demo_window)
    assert demo_window.page is page and view.figure.series[0].x[-1] > so_far


def test_explore_gives_no_answer_away_while_the_audience_guesses(demo_window):
    page = tab(demo_window, "Evidence")
    press(demo_window, "Ctrl+G")
    demo_window.controller.identify_file(clip(BASS))
    settle(demo_window)
    assert not page.view.isVisible() and demo_window.page.strip.answer.text() == "Who was it?"
    click(demo_window.page.strip.reveal)
    settle(demo_window)
    assert page.view.isVisible() and page.view.figure.series[0].label == BASS


def test_the_room_check_accepts_a_microphone_with_a_noise_gate(demo_window, microphone):
    microphone.say(hush(2.2, 0), clip(BASS, 0), clip(BASS, 1))
    press(demo_window, "Ctrl+K")
    settle(demo_window)
    assert microphone.patient and demo_window.page.headline.text() == "Ready"
    assert "silenced" in demo_window.page.levels.text()
