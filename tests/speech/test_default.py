"""The figures of docs/figures.md, on fewer speakers and other cuts, with a margin for so few clips."""

import zlib

import numpy as np
import pytest

from engine.dsp import degrade
from engine.presets import PRESETS
from engine.recognizer import prepare, train
from engine.training import recording_of
from engine.types import RATE
from tests.speech import tasks

# The most allowed, in percent: (ranked wrongly, not named), with the built-in encoder and with CAM++.
LIMITS = {
    "paper": ((5, 20), (2, 5)),
    "classroom": ((5, 22), (2, 5)),
    "next-week": ((14, 36), (7, 16)),
    "noisy-room": ((12, 55), (5, 20)),
    "telephone": ((4, 32), (2, 10)),
}


@pytest.fixture(params=[False, True], ids=["built-in", "campplus"])
def network(request):
    return tasks.remembering(request.getfixturevalue("campplus")) if request.param else None


def assert_safe(found):
    assert found["strangers named"] <= 2.5
    assert found["misnamed"] <= 1
    assert found["overconfident"] <= 5


@pytest.mark.parametrize("name", LIMITS)
def test_thirty_enrolled_among_strangers(speech, network, name):
    task = tasks.task(speech, name)
    found = tasks.figures(tasks.answers(task.recognizer(network), task.clips))
    print(found)
    assert_safe(found)
    not_first, not_named = LIMITS[name][network is not None]
    assert found["not first"] <= not_first
    assert found["not named"] <= not_named


@pytest.mark.parametrize(("name", "size", "limits"), [("classroom", 3, (14, 4)), ("noisy-room", 5, (35, 14))])
def test_a_few_enrolled(speech, network, name, size, limits):
    found = tasks.figures(tasks.in_small_groups(tasks.task(speech, name), size, network))
    print(found)
    assert_safe(found)
    assert found["not named"] <= limits[network is not None]


@pytest.mark.parametrize(("way", "others"), [("two takes", 1), ("halves of a take", 0), ("10 s and 3 s", 8)])
def test_two_people_enrolled_from_one_voice_give_unsure_with_both_names(speech, network, way, others):
    verdicts = tasks.enrolled_twice(speech, way, network, 8, others)
    both = [v.outcome == "unsure" and "Ada" in v.reason and "Ben" in v.reason for v in verdicts]
    assert np.mean(both) >= 0.9


@pytest.mark.parametrize("size", [3, 30])
@pytest.mark.parametrize("name", ["paper", "classroom"])
def test_different_people_are_seldom_taken_for_one_voice(speech, network, name, size):
    task = tasks.task(speech, name)
    groups = np.reshape(list(task.voices), (-1, size)).tolist()
    recognizers = [task.recognizer(network, only=group) for group in groups]
    assert sum(bool(each.alike(who)) for each in recognizers for who in each.speakers) <= 2


def hiss(samples):
    return degrade.coloured_noise(len(samples), np.random.default_rng(zlib.crc32(samples)), 0)


CAPTURES = {
    "telephone": degrade.over_telephone,
    "8 kHz mu-law": lambda samples: degrade.over_telephone(samples, 30, 4000),
    "cheap microphone": lambda samples: degrade.filtered(samples, lambda hertz: degrade.band_gain(hertz, 400, 5000)),
    "clipped": lambda samples: np.clip(degrade.at_level(samples, 0.5), -0.8, 0.8),
    "mains buzz": lambda samples: degrade.with_noise(samples, np.linspace(-1, 1, RATE // 50, dtype=np.float32), 10),
    "hiss": lambda samples: degrade.with_noise(samples, hiss(samples), 10),
    "whine": lambda samples: degrade.with_noise(samples, np.sin(np.arange(RATE, dtype="f") * np.pi / 4), 12),
    "notch": lambda samples: degrade.filtered(samples, lambda hertz: 1 - 0.95 * np.exp(-((hertz / 400 - 6) ** 2))),
    "echo from a desk": lambda samples: samples + 0.7 * np.roll(samples, 29),
}


@pytest.mark.parametrize("enrol_s", [3, 10])
@pytest.mark.parametrize("way", CAPTURES)
def test_somebody_enrolled_through_a_poor_capture_does_not_draw_its_other_users(speech, way, enrol_s):
    voices, capture, found = list(tasks.corpus(speech)[0].items()), CAPTURES[way], []
    clips = [(who, prepare(capture(takes["same-day"][: 2 * RATE]))) for who, takes in voices[:30]]
    for (user, takes), (other, others) in zip(voices[:10], voices[10:20], strict=True):
        enrolled = {user: capture(takes["enrol"][: enrol_s * RATE]), other: others["enrol"][: enrol_s * RATE]}
        recordings = {name: [recording_of(samples)] for name, samples in enrolled.items()}
        found += tasks.answers(train(PRESETS["default"], recordings, tasks.CACHE), clips)
    print(tasks.figures(found))
    # The looser limit is a known weakness, which docs/figures.md gives.
    assert tasks.figures(found)["strangers named"] <= (3 if (way, enrol_s) == ("notch", 10) else 2)


def test_nfvq_is_worth_demonstrating_with_three_enrolled(speech):
    found = tasks.figures(tasks.in_small_groups(tasks.task(speech, "classroom"), 3, recipe="nfvq"))
    print(found)
    assert found["not named"] <= 30
    assert_safe(found)


@pytest.mark.parametrize("recipe", [name for name in PRESETS if name != "default"])
def test_every_preset_is_honest(speech, recipe):
    task = tasks.task(speech, "classroom")
    found = tasks.figures(
        tasks.answers(task.recognizer(recipe=recipe, only=list(task.voices)[:10]), task.clips[:40] + task.clips[40::2])
    )
    print(found)
    assert found["strangers named"] <= 5
    assert found["misnamed"] <= 3
    assert found["not named"] < 100
