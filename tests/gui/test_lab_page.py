import multiprocessing
import shutil
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPushButton

import resources
from engine.presets import PRESETS
from tests.gui.driving import answer, banner, click, drop, names, press, settle, wait_for


def open_lab(window):
    page = window.show_page("Lab")
    settle(window)
    return page


def push(page, text):
    click(next(button for button in page.findChildren(QPushButton) if button.text() == text))


def shown_column(page, name):
    model = page.view.table_view.model()
    header = [model.headerData(i, Qt.Orientation.Horizontal) for i in range(model.columnCount())]
    return [model.index(row, header.index(name)).data() for row in range(model.rowCount())]


def test_a_sweep_on_a_dropped_folder_is_shown_and_saved(window, tmp_path):
    page, folder = open_lab(window), shutil.copytree(resources.DEMO, tmp_path / "course")
    drop(page, [folder])
    settle(window)
    assert page.form.speech.folder == folder and "4 speakers" in page.form.speech.found.text()
    replace(PRESETS["kmeans"], name="<b>mine").save(tmp_path / "mine.json")
    push(page, "Add a file…")
    answer(tmp_path / "mine.json")
    settle(window)
    page.form.recipes.boxes[PRESETS["default"]].setChecked(False)
    page.form.setting.setCurrentText("Model: Size")
    page.form.values.setText("4, 16")
    page.form.test_seconds.setText("1")
    click(page.run_button)
    settle(window)

    assert shown_column(page, "Recipe") == ["nfvq", "nfvq", "<b>mine", "<b>mine"]
    assert shown_column(page, "Codewords") == ["4", "16", "4", "16"]
    assert page.view.figure_view.figure.title == "Rate by size" and names(window) == []
    page.view.table_view.setFocus()
    press(window, "Ctrl+C")
    assert QApplication.clipboard().text().splitlines()[1].startswith("nfvq\t4\t4\t")
    for choice in (page.view.figure_choice, page.view.table_choice):
        for place in range(choice.count()):
            choice.setCurrentIndex(place)
            settle(window)
            assert choice.currentText() in (page.view.figure_view.figure.title, page.view.table_view.accessibleName())

    push(page, "Copy command")
    assert all(str(path) in QApplication.clipboard().text() for path in (folder, tmp_path / "mine.json"))
    push(page, "Save report…")
    answer(tmp_path / "report.html")
    for _ in range(2):
        page.view.save_tables(tmp_path)
    settle(window)
    assert "&lt;b&gt;mine" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert (tmp_path / "tables-1/results.csv").read_bytes() == (tmp_path / "tables-2/results.csv").read_bytes()


def test_a_papers_experiment_on_the_enrolled_speakers_warns_of_single_recordings(demo_window):
    page = open_lab(demo_window)
    page.form.paper.setCurrentIndex(page.form.paper.findData("tree"))
    click(page.run_button)
    settle(demo_window)
    assert shown_column(page, "Recipe") == ["fuzzy-tree", "no tree"]
    assert "3 speakers enrolled" in page.view.summary.text()
    assert page.view.notes.isVisible() and "two parts of one recording" in page.view.notes.text()


@pytest.mark.parametrize("stop", [lambda window: press(window, "Esc"), lambda window: window.close()])
def test_a_run_can_be_stopped(window, stop):
    page, before = open_lab(window), set(multiprocessing.active_children())
    click(page.run_button)
    wait_for(lambda: page.job.text)
    assert page.run_button.text() == "Cancel"
    stop(window)
    wait_for(lambda: set(multiprocessing.active_children()) <= before)
    assert page.view.results is None and page.job.cancelled


def test_mistakes_in_the_form_are_named_before_anything_runs(window, tmp_path):
    page = open_lab(window)
    for field, text, message in (
        (page.form.conditions, "fog", "no condition called 'fog'"),
        (page.form.test_seconds, "two", "Test clip (s) takes numbers"),
    ):
        field.setText(text)
        click(page.run_button)
        assert message in banner(window) and page.job is None
    page.form.speech.use_folder(tmp_path)
    settle(window)
    assert "no subfolders with audio" in page.form.speech.found.text() and not page.run_button.isEnabled()


def test_an_edited_recipe_is_offered(window):
    page, edited = open_lab(window), replace(PRESETS["fcm"], name="fcm (edited)")
    window.controller.trainer.set_recipe(edited)
    assert page.form.recipes.recipes[-1] == edited and page.form.setting.findData("model.fuzziness") > 0


def test_the_lab_turns_from_the_demo_voices_to_the_enrolled_ones_until_the_user_chooses(window):
    speech = window.show_page("Lab").form.speech
    settle(window)
    assert "Demo" in speech.choice.currentText() and speech.corpus
    window.controller.roster.add_demo()
    settle(window)
    assert speech.choice.currentText() == "Enrolled speakers" and "3 speakers" in speech.found.text()
