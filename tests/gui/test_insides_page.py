from PySide6.QtCore import Qt

from engine.explain.insides import INSIDES
from engine.lab.sweeps import with_setting
from engine.presets import PRESETS
from tests.gui.driving import BASS, clip, settle


def open_insides(window):
    page = window.show_page("Insides")
    settle(window)
    return page


def topics(page):
    return [item for row in range(page.topics.count()) if (item := page.topics.item(row)).flags()]


def figures(page):
    return [view.figure for view in page.views if view.isVisible()]


def test_with_nobody_enrolled_it_says_what_to_do(window):
    page = open_insides(window)
    assert page.welcome.enrol.isVisible() and not any(figures(page))


def test_each_topic_shows_its_own_figures_and_no_others(demo_window):
    page, controller = open_insides(demo_window), demo_window.controller
    assert [item.text() for item in topics(page)] == [inside.title for inside in INSIDES]
    for item, inside in zip(topics(page), INSIDES, strict=True):
        if inside.key in ("mfcc", "filter-bank", "poles"):
            page.topics.setCurrentItem(item)
            settle(demo_window)
            drawn = inside.draw(controller.trainer.recognizer, controller.roster.voices, controller.answers.analysis)
            assert [figure.title for figure in figures(page)] == [figure.title for figure in drawn]


def test_the_figures_follow_the_utterance_and_the_recipe(demo_window):
    page, controller = open_insides(demo_window), demo_window.controller
    page.topics.setCurrentItem(next(item for item in topics(page) if item.text() == "Frame selection"))
    settle(demo_window)
    seen = [[figure.table() for figure in figures(page)]]
    stricter = with_setting(PRESETS["nfvq"], "selector.noise_ratio", 9.0)
    for change in (lambda: controller.identify_file(clip(BASS)), lambda: controller.trainer.set_recipe(stricter)):
        change()
        settle(demo_window)
        seen.append([figure.table() for figure in figures(open_insides(demo_window))])
    assert seen[0] != seen[1] != seen[2] and "recipe nfvq" in page.subject.text()


def test_a_speaker_has_the_same_colour_as_on_every_other_page(window):
    window.controller.roster.add_demo()
    page = open_insides(window)
    page.topics.setCurrentItem(page.topics.findItems("Distortion by speaker", Qt.MatchFlag.MatchExactly)[0])
    settle(window)
    assert {bar.label: bar.colour for bar in figures(page)[0].series} == window.controller.roster.colours
