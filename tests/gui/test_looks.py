from spkgui.gui.looks import DARK, PROJECTOR
from spkgui.gui.theme import theme
from tests.gui.driving import press, settle


def test_a_page_that_was_out_of_sight_takes_the_new_look_when_it_is_shown(demo_window):
    demo_window.prepare_pages()
    settle(demo_window)
    theme().use("Dark")
    settle(demo_window)
    card = demo_window.show_page("Speakers").card
    assert card.waveform.canvas.look == DARK and card.waveform.grab().toImage().pixelColor(5, 20).name() == DARK.surface
    press(demo_window, "F11")
    settle(demo_window)
    form = demo_window.show_page("Lab").form
    settle(demo_window)
    assert theme().look == PROJECTOR and form.font().pointSize() == 14 and demo_window.updatesEnabled()
    assert form.visibleRegion().boundingRect().width() == form.width()


def test_a_small_window_shows_two_plots_at_a_time(demo_window):
    plots = demo_window.page.plots
    assert all(view.isVisible() for view in plots.views.values()) and not plots.tabs.isVisible()
    demo_window.resize(960, 500)
    plots.tabs.setCurrentIndex(3)
    settle(demo_window)
    assert demo_window.height() == 500 and plots.tabs.isVisible()
    assert [key for key, view in plots.views.items() if view.isVisible()] == ["scatter", "bars"]
