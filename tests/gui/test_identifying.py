import csv
import threading
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QListWidget,
    QMenuBar,
    QPushButton,
    QSlider,
    QTabBar,
    QTableView,
    QTreeWidget,
)

from engine.audio.files import read
from engine.errors import MicrophoneError
from engine.types import RATE
from spkgui.gui.explore.page import TABS
from spkgui.gui.theme import theme
from tests.gui.driving import (
    ALTO,
    BASS,
    SOPRANO,
    answer,
    banner,
    choose,
    click,
    clip,
    dialog,
    drop,
    hush,
    press,
    settle,
    wait_for,
)


def identify(window, microphone, *sounds):
    microphone.say(*sounds)
    press(window, "Space")
    settle(window)
    return window.windowTitle().removesuffix(" - spkgui"), window.page.card.detail.text()


def test_the_four_answers_each_have_a_next_step(demo_window, microphone):
    window = demo_window
    assert identify(window, microphone, clip(BASS, 0), clip(BASS, 1))[0] == BASS
    headline, detail = identify(window, microphone, *(clip(None, number) for number in range(3)))
    assert headline == "Unknown" and "Enrol" in detail and "is only the closest voice" in detail
    headline, detail = identify(window, microphone, hush(2))
    assert headline == "Too little speech" and "Say" in detail
    trouble = MicrophoneError("The microphone stopped. Check its plug.")
    assert identify(window, microphone, trouble) == ("Microphone trouble", str(trouble))
    assert identify(window, microphone, clip(ALTO, 0), clip(ALTO, 1))[0] == ALTO


def test_an_answer_comes_with_its_plots_and_each_branchs_opinion(demo_window):
    page, analysis = demo_window.page, demo_window.controller.answers.analysis
    bars = page.plots.views["bars"].figure
    lengths = [series.x[0] for series in bars.series]
    assert bars.series[0].label == SOPRANO and lengths == sorted(analysis.opinions[0].match.distortions)
    sums = page.plots.views["memberships"].figure.image.values.sum(axis=1)
    np.testing.assert_allclose(sums, analysis.opinions[0].speech.selection.mask, atol=1e-3)
    assert all(f"{opinion.label}: {SOPRANO}" in page.card.opinions.text() for opinion in analysis.opinions)
    scatter = page.plots.views["scatter"]
    (left, right), frames = scatter.canvas.box.viewRange()[0], scatter.figure.series[0].x
    assert left < frames.min() and frames.max() < right < left + 2 * np.ptp(frames)
    assert "Stranger check: passed" in page.card.opinions.text()


def test_plots_and_bars_move_while_the_person_talks_and_a_second_press_stops(demo_window, microphone):
    window, views = demo_window, demo_window.page.plots.views
    window.controller.trainer.set_strictness(0.9999)
    microphone.say(read(clip(BASS))[: int(1.3 * RATE)], threading.Event())
    press(window, "Ctrl+I")
    wait_for(lambda: window.toolbar.meter.lit)
    wait_for(lambda: views["bars"].figure and views["teo"].figure and views["waveform"].figure.spans)
    assert window.toolbar.sign.isVisible() and views["teo"].figure.x_range == (-6, 0)
    press(window, "Ctrl+I")
    settle(window)
    assert window.controller.answers.last.closest == BASS and not window.toolbar.sign.isVisible()


def test_escape_keeps_the_answer_before(demo_window):
    before = demo_window.controller.answers.last
    press(demo_window, "Space")
    press(demo_window, "Esc")
    settle(demo_window)
    assert demo_window.controller.answers.last is before and demo_window.page.card.answer.text() == SOPRANO
    assert demo_window.page.plots.views["waveform"].figure is before.figures["waveform"]


def test_speech_from_before_the_microphone_failed_can_be_identified(demo_window, microphone):
    identify(demo_window, microphone, hush(0.6), read(clip(BASS))[:RATE], MicrophoneError("The microphone stopped."))
    click(demo_window.banner.offer)
    settle(demo_window)
    assert demo_window.controller.answers.last.closest == BASS


def test_files_are_opened_or_dropped_and_a_bad_one_gets_a_sentence(demo_window, tmp_path):
    press(demo_window, "Ctrl+O")
    answer(clip(ALTO))
    settle(demo_window)
    (bad := tmp_path / "notes.wav").write_text("not audio")
    drop(demo_window, [bad])
    settle(demo_window)
    assert "notes.wav is not audio" in banner(demo_window) and demo_window.controller.answers.last.closest == ALTO


def test_verify_says_yes_or_no(demo_window, microphone):
    for claim, expected in ((BASS, BASS), (SOPRANO, f"Not {SOPRANO}")):
        microphone.say(clip(BASS, 0), clip(BASS, 1))
        choose(demo_window.page.card.verify, claim)
        settle(demo_window)
        assert demo_window.page.card.answer.text() == expected


def test_with_only_enrolled_people_a_stranger_gets_the_closest_name(demo_window, microphone):
    identify(demo_window, microphone, *(clip(None, number) for number in range(3)))
    demo_window.toolbar.closed_set.click()
    settle(demo_window)
    assert demo_window.page.card.answer.text() in (SOPRANO, BASS, ALTO)
    assert "No check for strangers" in demo_window.page.card.opinions.text()


def test_another_recipe_analyses_the_utterance_again_and_is_remembered(launch, demo_window):
    box = demo_window.toolbar.recipe
    box.setCurrentText("encoder")
    box.activated.emit(box.currentIndex())
    settle(demo_window)
    views = demo_window.page.plots.views
    assert views["bars"].figure.title == "Scores" and "no codebook" in views["scatter"].message.text()
    demo_window.close()
    assert launch().controller.trainer.recognizer.recipe.name == "encoder"


def test_that_was_me_learns_only_when_asked_and_can_be_undone(demo_window, microphone):
    window, roster = demo_window, demo_window.controller.roster
    identify(window, microphone, *(clip(None, number) for number in range(3)))
    assert sum(map(len, roster.voices.values())) == 3
    choose(window.page.card.correct, "Somebody new")
    answer("Dee")
    settle(window)
    assert window.windowTitle() == "Dee - spkgui" and "now a take of Dee" in window.page.card.detail.text()
    press(window, "Ctrl+Z")
    settle(window)
    assert window.windowTitle() == "Unknown - spkgui" and "Dee" not in window.page.card.detail.text()
    choose(window.page.card.correct, ALTO)
    settle(window)
    assert len(roster.voices[ALTO]) == 2


def test_guess_first_on_the_projector_hides_every_trace_of_the_answer(demo_window, microphone):
    window, page = demo_window, demo_window.page
    press(window, "F11")
    press(window, "Ctrl+G")
    settle(window)
    assert window.isFullScreen() and page.card.answer.font().pointSize() == 72 and theme().look.axis_pt == 18
    assert identify(window, microphone, clip(BASS, 0), clip(BASS, 1))[0] == "Who was it?"
    assert not page.card.opinions.text() and page.plots.views["bars"].figure is None
    press(window, "Space")
    settle(window)
    assert page.card.answer.text() == BASS and page.plots.views["bars"].figure
    press(window, "F11")
    assert not window.isFullScreen() and not theme().look.projector


def test_the_chosen_microphone_is_tested_remembered_by_name_and_its_notices_are_shown(launch, microphone):
    microphone.devices = [SimpleNamespace(name="Built-in"), SimpleNamespace(name="Hall")]
    window = launch()
    window.toolbar.microphone.setCurrentText("Hall")
    window.toolbar.microphone.activated.emit(2)
    microphone.say(np.ones(RATE, np.float32), threading.Event())
    click(window.toolbar.test)
    wait_for(lambda: window.toolbar.meter.lit > 10)
    assert microphone.opened == ["Hall"] and window.controller.capture.clipped_at
    for notice in ("The microphone is muted.", ""):
        microphone.notify(notice)
        wait_for(lambda notice=notice: banner(window) == notice)
    window.close()
    microphone.devices = microphone.devices[:1]
    assert launch().toolbar.microphone.currentText() == "Hall (not connected)"


def test_a_plot_has_a_caption_a_table_and_files_on_white(demo_window, tmp_path):
    theme().use("Dark")
    view = demo_window.page.plots.views["bars"]
    click(view.about)
    assert view.caption.isVisible() and "codewords" in view.caption.text()
    choose(view.menu, "Show as a table")
    model = dialog().findChild(QTableView).model()
    assert model.rowCount() == 3 and model.index(0, 0).data() == SOPRANO
    dialog().reject()
    for form in ("PNG", "SVG", "CSV"):
        choose(view.menu, f"Save as {form}")
        answer(tmp_path / "bars")
        settle(demo_window)
    choose(view.menu, "Copy")
    for image in (QImage(tmp_path / "bars.png"), QApplication.clipboard().image()):
        colours = {image.pixelColor(image.width() // 3, y).name() for y in range(image.height())}
        assert {"#ffffff", demo_window.controller.roster.colour(BASS)} <= colours
    QApplication.clipboard().clear()
    assert BASS in "".join(ElementTree.parse(tmp_path / "bars.svg").getroot().itertext())
    rows = list(csv.reader((tmp_path / "bars.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row[1]) for row in rows[1:]] == [series.x[0] for series in view.figure.series]


def test_every_control_has_a_name_and_can_be_reached_by_tab(demo_window):
    for name in ("Identify", "Speakers", "Listen", "Enrol", "Room check", "Explore"):
        page = demo_window.show_page(name)
    for name in TABS:
        page.show_tab(name)
    demo_window.commands.show_settings()
    kinds = QAbstractButton, QSlider, QComboBox, QLineEdit, QListWidget, QTreeWidget
    controls = [part for kind in kinds for part in demo_window.findChildren(kind)]
    # Qt's own helpers, such as a field's clear button, are left out, and so is a button whose text comes later.
    ours = [part for part in controls if not isinstance(part.parent(), (QLineEdit, QTabBar, QMenuBar))]
    assert len(ours) > 60
    for part in ours:
        label = QAccessible.queryAccessibleInterface(part).text(QAccessible.Text.Name)
        assert label or (isinstance(part, QPushButton) and part.isHidden()), part
        assert part.focusPolicy() & Qt.FocusPolicy.TabFocus or part.group(), label
