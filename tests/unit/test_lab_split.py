import shutil

import numpy as np
import pytest

import resources
from engine.audio.files import read
from engine.errors import EngineError
from engine.lab import split as splitting
from engine.lab.copies import repeats
from engine.lab.corpus import folder_corpus
from engine.lab.experiment import Experiment
from engine.presets import PRESETS
from engine.types import RATE
from engine.workers import Workers
from tests.media import clip, encode, likeness, write


@pytest.fixture(scope="module")
def divide():
    def divided(folder, **settings):
        experiment = Experiment((PRESETS["kmeans"],), **{"enrol_seconds": (4.0,), "test_seconds": (1.0,)} | settings)
        return splitting.split(folder_corpus(folder), experiment, workers, lambda fraction: None)

    with Workers(1) as workers:
        yield divided


@pytest.fixture
def voices(tmp_path):
    """Four speakers, each with enrolment.opus and some clips."""
    folder = shutil.copytree(resources.DEMO, tmp_path / "voices")
    (folder / "stranger/clip-1.opus").replace(folder / "stranger/enrolment.opus")
    return folder


def closest_likeness(fold):
    pairs = [(c.samples, piece.samples) for c in fold.clips for piece in fold.enrolment.get(c.speaker, [])]
    return max(likeness(test.astype(float), own.astype(float)) * np.sqrt(len(own) / len(test)) for test, own in pairs)


def test_recordings_named_for_enrolment_are_enrolled_and_the_rest_tested(divide, voices):
    (fold,) = divide(voices, tests=3).folds
    assert {piece.label for pieces in fold.enrolment.values() for piece in pieces} == {
        f"{name}/enrolment.opus" for name in ("alto", "bass", "soprano", "stranger")
    }
    assert [len(c.samples) for c in fold.clips] == [RATE] * 12
    assert not any("enrolment" in label for c in fold.clips for label, _ in c.origins)


@pytest.mark.parametrize("seed", [0, 1])
def test_no_recording_is_on_both_sides_however_much_enrolment_is_asked(divide, voices, seed):
    for file in voices.glob("*/enrolment.opus"):
        file.replace(file.with_name("long.opus"))
    divided = divide(voices, enrol_seconds=(100.0,), seed=seed)
    (fold,) = divided.folds
    enrolled = {piece.label for pieces in fold.enrolment.values() for piece in pieces}
    assert {c.speaker for c in fold.clips} == set(fold.enrolment)
    assert not enrolled & {label for c in fold.clips for label, _ in c.origins}
    assert any("less than 100 s" in note for note in divided.notes)


def test_a_single_recording_is_cut_in_two_with_a_warning(divide, voices):
    for file in voices.glob("*/clip*"):
        file.unlink()
    divided = divide(voices)
    assert len(divided.folds[0].clips) >= 4
    assert closest_likeness(divided.folds[0]) < 0.7
    assert "two parts of one recording" in divided.notes[0]


def test_duplicates_are_flagged_and_left_out(divide, voices):
    shutil.copy(voices / "alto/enrolment.opus", voices / "alto/copy.opus")
    shutil.copy(voices / "alto/enrolment.opus", voices / "soprano/misfiled.opus")
    encode(voices / "bass/trimmed.m4a", 0.3 * read(voices / "bass/enrolment.opus")[7001:], "ipod", "aac", 44100)
    divided = divide(voices, tests=30)
    assert sorted(divided.duplicates) == [
        ("alto/copy.opus", "alto/enrolment.opus"),
        ("bass/trimmed.m4a", "bass/enrolment.opus"),
        ("soprano/misfiled.opus", "alto/enrolment.opus"),
    ]
    assert closest_likeness(divided.folds[0]) < 0.7
    assert "duplicates" in divided.notes[0]


def test_testing_on_the_training_files_is_refused(divide, tmp_path):
    for side in ("train", "test"):
        (tmp_path / side).mkdir()
        for voice in (0, 1):
            write(tmp_path / side / f"s{voice}.wav", clip(voice))
    with pytest.raises(EngineError, match="Every test recording repeats an enrolled one"):
        divide(tmp_path)


def test_a_hum_in_two_recordings_does_not_make_them_one():
    hum = 0.1 * np.sin(2 * np.pi * 50 * np.arange(2 * RATE) / RATE)
    first, second = (clip(0, number)[: 2 * RATE] + hum for number in (0, 1))
    assert repeats(first[5003:], first) and not repeats(second, first)


def test_each_session_trains_in_turn_and_is_never_tested_on(divide, voices):
    divided = divide(voices, train_sessions=("clip-1", "clip-2"), tests=1)
    assert [sorted({c.session for c in fold.clips}) for fold in divided.folds] == [
        ["clip-2", "clip-3", "clip-4", "enrolment"],
        ["clip-1", "clip-3", "clip-4", "enrolment"],
    ]
    assert "Left out, with no speech to enrol: stranger." in divided.notes


def test_strangers_are_tested_and_not_enrolled(divide, voices):
    divided = divide(voices, speakers=3, strangers=1)
    (fold,), (stranger,) = divided.folds, divided.strangers
    assert len(fold.enrolment) == 2 and stranger not in fold.enrolment
    assert {c.speaker for c in fold.clips} == {stranger, *fold.enrolment}


def test_bad_files_are_skipped_by_name(divide, voices):
    (voices / "alto/broken.wav").write_text("not audio")
    write(voices / "bass/silent.wav", np.zeros(RATE, np.float32))
    divided = divide(voices, tests=30)
    assert divided.unreadable == 1
    assert "broken.wav is not audio" in divided.notes[-1] and "bass/silent.wav holds too little" in divided.notes[-1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"strangers": 3}, "needs 2 speakers"), ({"train_sessions": ("monday",)}, "Choose from: enrolment, clip-1")],
)
def test_what_the_speech_cannot_give_is_refused(divide, voices, settings, message):
    with pytest.raises(EngineError, match=message):
        divide(voices, **settings)


def test_too_much_speech_is_refused(divide, voices, monkeypatch):
    monkeypatch.setattr(splitting, "MAX_HOURS", 10 / 3600)
    with pytest.raises(EngineError, match="Use fewer speakers"):
        divide(voices)
