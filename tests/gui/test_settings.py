import shutil
import threading

from engine import downloads
from spkgui import settings
from spkgui.gui.looks import DARK
from spkgui.gui.theme import theme
from tests.gui.driving import SOPRANO, answer, click, settle, wait_for


def test_the_first_run_offers_the_network_until_it_is_declined(launch):
    welcome = (window := launch()).page.welcome
    assert welcome.offer.isVisible() and "28 MB" in welcome.network.download.text()
    click(welcome.decline)
    window.close()
    assert not launch().page.welcome.offer.isVisible()


def test_a_download_shows_progress_can_be_cancelled_and_then_is_used(launch, demo_window, campplus, monkeypatch):
    arrive = threading.Event()

    def fetch(folder, bar):
        with bar(total=28_000_000) as transfer:
            transfer.update(14_000_000)
            while not arrive.wait(0.01):
                transfer.update(0)
        return downloads.Path(shutil.copy(campplus, folder))

    monkeypatch.setattr(downloads, "_fetch", fetch)
    window, model = demo_window, demo_window.controller.voice_model
    click(window.statusBar().model)
    panel = window.commands.settings.network
    click(panel.download)
    wait_for(lambda: panel.bar.value() == 500)
    click(panel.cancel)
    assert "Built-in" in window.statusBar().model.text() and not settings.downloaded_network().exists()
    click(panel.download)
    arrive.set()
    settle(window)
    assert "Built-in" not in window.statusBar().model.text() and window.windowTitle() == f"{SOPRANO} - spkgui"
    assert model.label in [branch.label for branch in window.controller.answers.last.recognizer.branches]
    window.close()
    window = launch()
    assert window.controller.voice_model.label == model.label
    window.commands.show_settings()
    click(window.commands.settings.use_built_in)
    assert "Built-in" in window.commands.settings.in_use.text()


def test_a_file_that_is_no_network_is_refused_by_name(demo_window, tmp_path):
    (tmp_path / "cat.onnx").write_text("not a network")
    demo_window.commands.show_settings()
    click(demo_window.commands.settings.own)
    answer(tmp_path / "cat.onnx")
    settle(demo_window)
    assert "cat.onnx" in demo_window.commands.settings.network.problem.text()
    assert demo_window.controller.trainer.ready and demo_window.controller.trainer.network is None


def test_the_theme_reaches_the_plots_and_is_remembered_until_a_reset(launch, demo_window):
    window = demo_window
    window.commands.show_settings()
    window.commands.settings.theme.setCurrentText("Dark")
    window.commands.settings.theme.activated.emit(2)
    settle(window)
    assert window.page.plots.views["teo"].canvas.backgroundBrush().color().name() == DARK.surface
    window.close()
    theme().use("Light")
    window = launch()
    assert theme().look == DARK
    window.commands.show_settings()
    click(window.commands.settings.reset)
    assert theme().look != DARK
