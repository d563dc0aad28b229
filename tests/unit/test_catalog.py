"""What every method must do, in a small recipe where it fits."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from engine import catalog
from engine.audio.demo import demo_voices
from engine.audio.files import read
from engine.dsp.voice import levelled
from engine.errors import EngineError
from engine.library import Library
from engine.methods.codebook import KMeans
from engine.methods.mel import Mfcc
from engine.methods.selectors import Teo
from engine.presets import PRESETS
from engine.recipe import Recipe
from engine.recognizer import train
from engine.training import recording_of
from engine.types import HOP, RATE, Branch

PLAIN = Recipe("plain", (Branch(Teo(), Mfcc(), KMeans(size=16)),))
BY_KEY = pytest.mark.parametrize("method", catalog.METHODS, ids=lambda method: method.key)


def recipe_with(method, **settings):
    """The first of these recipes that accepts it."""
    stage = method.cls(**settings)
    for base in (PLAIN, PRESETS["gmm-ubm"], PRESETS["encoder"]):
        branch = base.branches[0]
        try:
            if method.stage in ("fusion", "decision"):
                return replace(base, **{method.stage: stage})
            change = {method.stage: stage}
            if method.stage == "transform":
                change = {"transforms": (*branch.transforms[:1], stage)}
            return replace(base, branches=(replace(branch, **change),))
        except EngineError as error:
            refusal = error
    raise refusal


@cache
def demo():
    voices = {name: [recording_of(read(own.enrolment))] for name, own in demo_voices().items()}
    return voices, {name: [read(clip) for clip in own.clips] for name, own in demo_voices().items()}


def first_voice():
    """Its name, its takes and a clip of other words."""
    name, takes = next(iter(demo()[0].items()))
    return name, takes, demo()[1][name][0]


@cache
def trained(method):
    saved = Library(None).cache
    return train(recipe_with(method), demo()[0], saved, closed_set=True), saved


def scores(recognizer, samples):
    """Past the voice detector, which would otherwise spare the method."""
    return recognizer.consult(levelled(samples))[1]


def test_keys_are_unique_and_everything_is_explained():
    assert len({(method.stage, method.key) for method in catalog.METHODS}) == len(catalog.METHODS)
    assert all(method.help and all(s.metadata["help"] for s in method.settings) for method in catalog.METHODS)


@BY_KEY
def test_it_comes_back_from_json(method):
    assert Recipe.from_json(recipe_with(method).to_json()) == recipe_with(method)


@BY_KEY
def test_it_tells_the_demo_voices_apart(method):
    recognizer = trained(method)[0]
    right = [scores(recognizer, clip).argmax() == n for n, clips in enumerate(demo()[1].values()) for clip in clips]
    assert np.mean(right) >= 0.75


@BY_KEY
def test_the_cache_gives_the_same_scores_without_the_audio(method):
    recognizer, saved = trained(method)
    unreadable = {name: [replace(take, load=None) for take in takes] for name, takes in demo()[0].items()}
    again, clip = train(recognizer.recipe, unreadable, saved, closed_set=True), first_voice()[2]
    assert scores(again, clip).tolist() == scores(recognizer, clip).tolist()


@BY_KEY
def test_silence_and_a_very_short_clip_give_numbers(method):
    recognizer, clip = trained(method)[0], first_voice()[2]
    shortest = 25 * HOP if recognizer.recipe.name == "encoder" else HOP
    for samples in (np.zeros(RATE // 2, np.float32), clip[RATE : RATE + shortest]):
        with np.errstate(divide="raise", invalid="raise"):
            assert np.isfinite(scores(recognizer, samples)).all()


@BY_KEY
def test_one_speaker_is_enough(method):
    name, takes, clip = first_voice()
    analysis = train(recipe_with(method), {name: takes}, closed_set=True).analyse(clip)
    assert analysis.verdict.name == name and np.isfinite(analysis.scores).all()


@BY_KEY
def test_a_silent_or_tiny_enrolment_spoils_nobody_s_score(method):
    recipe, (name, takes, clip) = recipe_with(method), first_voice()
    odd = {"silent": np.zeros(RATE // 2, np.float32), "tiny": takes[0].load()[RATE : RATE + 25 * HOP]}
    voices = {name: takes} | {label: [recording_of(samples)] for label, samples in odd.items()}
    assert np.isfinite(scores(train(recipe, voices, closed_set=True), clip)).all()


@pytest.mark.parametrize(
    ("method", "end"),
    [(m, "low") for m in catalog.METHODS if m.settings] + [(m, "high") for m in catalog.METHODS if m.stage != "model"],
    ids=lambda value: getattr(value, "key", value),
)
def test_settings_at_the_ends_of_their_ranges_give_numbers(method, end):
    """The models' high ends are left out, since they only cost time."""
    settings = {s.name: s.metadata[end] for s in method.settings if s.metadata[end] is not None}
    voices = {name: [recording_of(takes[0].load()[: 2 * RATE])] for name, takes in demo()[0].items()}
    assert np.isfinite(scores(train(recipe_with(method, **settings), voices, closed_set=True), first_voice()[2])).all()
