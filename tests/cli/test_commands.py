import shutil

import numpy as np
import pytest

from engine.audio.demo import demo_voices
from engine.audio.files import read
from engine.library import Library
from engine.presets import PRESETS
from engine.types import RATE
from spkgui.cli.identify import WORTH_PROCESSES
from tests.commands import spkgui
from tests.media import clip, saved_every_way, write

SOPRANO, BASS, ALTO = demo_voices().values()


def names(*options):
    return [speaker["name"] for speaker in spkgui("speakers", "--json", *options).lines]


def test_a_folder_of_speakers_is_enrolled_and_each_is_identified(tmp_path):
    people = {"Zoë &b": SOPRANO, "李明": BASS}
    for name, voice in people.items():
        (folder := tmp_path / "class" / name / "day 1").mkdir(parents=True)
        shutil.copy(voice.enrolment, folder / "TAKE.WAV")
        (folder / "README").write_text("Recorded in the hall")
    assert spkgui("enroll", "--folder", tmp_path / "class").status == 0
    run = spkgui("identify", SOPRANO.clips[0], "--json", BASS.clips[0].parent)
    assert [answer["name"] for answer in run.lines] == ["Zoë &b"] + ["李明"] * 5
    assert run.lines[0].keys() >= {"file", "decision", "name", "confidence", "ranking"}


def test_the_same_voice_gets_the_same_answer_however_it_was_saved(library, tmp_path):
    (folder := tmp_path / "saved").mkdir()
    files = list(saved_every_way(folder, clip(1)))
    files.append(write(folder / "clipped.wav", np.clip(6 * clip(1), -1, 1)))
    files.append(write(folder / "long-silences.wav", np.pad(clip(1), 40 * RATE)))
    run = spkgui("identify", "--json", folder)
    assert {answer["file"]: answer["name"] for answer in run.lines} == {str(file): "Bass" for file in files}


def test_sharing_a_way_of_capture_never_makes_two_people_match(tmp_path):
    captures = (
        lambda path, samples: write(path, samples, 8000, subtype="ULAW"),
        lambda path, samples: write(path, np.clip(4 * samples, -1, 1), 48000, (1, -1)),
        lambda path, samples: write(path, np.pad(0.02 * samples, 5 * RATE), 44100, (0, 1)),
    )
    for number, (voice, capture) in enumerate(zip((SOPRANO, BASS, ALTO), captures, strict=True)):
        assert spkgui("enrol", number, capture(tmp_path / "take.wav", read(voice.enrolment))).status == 0
    for number in range(3):
        files = [capture(tmp_path / f"{way}.wav", clip(number)) for way, capture in enumerate(captures)]
        answers = [answer["name"] for answer in spkgui("identify", "--json", *files).lines]
        assert set(answers) - {None} == {str(number)}


def test_one_bad_file_does_not_stop_the_others(library, tmp_path):
    (bad := tmp_path / "bad.wav").write_text("not audio")
    silent = write(tmp_path / "silent.wav", np.zeros(RATE))
    run = spkgui("identify", "--json", "--closed-set", bad, silent, tmp_path / "gone.wav", ALTO.clips[0])
    assert [answer["decision"] for answer in run.lines] == ["error", "no_speech", "error", "known"]
    assert all(answer["reason"] and answer["ranking"] == [] for answer in run.lines[:3])
    assert run.status == 1
    assert spkgui("identify", silent).status == 0

    run = spkgui("enrol", "Dev", bad, silent, ALTO.clips[0])
    assert run.status == 1
    assert [line.count("bad.wav") + line.count("silent.wav") for line in run.err.splitlines()] == [1, 1]
    assert spkgui("speakers", "--json").lines[-1]["recordings"] == 1


def test_a_batch_large_enough_for_processes_gives_the_same_answers_in_order(library, tmp_path):
    files = [SOPRANO.clips[0], tmp_path / "gone.wav", BASS.clips[0]]
    repeats = WORTH_PROCESSES // len(files) + 1
    few, many = spkgui("identify", "--json", *files), spkgui("identify", "--json", *files * repeats)
    assert (many.status, many.lines) == (1, few.lines * repeats)


def test_speakers_are_renamed_exported_erased_and_imported(library, tmp_path):
    file = tmp_path / "out.spkgui"
    assert spkgui("speakers", "rename", "Bass", "../Ben").status == 0
    assert spkgui("speakers", "rename", "Alto", "Soprano").status == 1
    assert [spkgui("speakers", "export", file).status for _ in range(2)] == [0, 1]
    assert [spkgui("speakers", "remove", "Alto").status for _ in range(2)] == [0, 1]
    assert names() == ["Soprano", "../Ben"]
    elsewhere = ("--library", tmp_path / "other" / "voices")
    assert spkgui("speakers", "import", file, *elsewhere).status == 0
    assert names(*elsewhere) == ["Soprano", "../Ben", "Alto"]
    assert spkgui("identify", "--json", BASS.clips[0], *elsewhere).lines[0]["name"] == "../Ben"


def test_a_damaged_recording_is_named_and_the_rest_are_used(library, tmp_path):
    with Library(library) as opened:
        opened.database.change(lambda sql: sql.execute("UPDATE recordings SET audio = zeroblob(9) WHERE id = 2"))
    run = spkgui("identify", "--json", "--recipe", "kmeans", "--closed-set", ALTO.clips[0])
    assert (run.status, run.lines[0]["name"]) == (0, "Alto")
    export = spkgui("speakers", "export", tmp_path / "rescued")
    assert (export.status, names("--library", tmp_path / "rescued")) == (1, ["Soprano", "Alto"])
    assert all("1 damaged recording of Bass" in told.err for told in (run, export, spkgui("speakers")))


def test_a_files_name_cannot_command_the_terminal(library, tmp_path):
    run = spkgui("identify", tmp_path / "\x1b[2Jgone.wav")
    assert "\\x1b[2Jgone.wav" in run.err
    assert "\x1b" not in run.out + run.err


def test_lists():
    assert [recipe["name"] for recipe in spkgui("recipes", "--json").lines] == list(PRESETS)
    assert spkgui("model", "--json").lines[0]["pretrained"] is False
    assert names() == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("identify", ALTO.clips[0]), "Nobody is enrolled"),
        (("enrol", "Ada", ALTO.enrolment, "--recipe", "best"), "neither a recipe file nor a preset"),
        (("enrol", "Ada", ALTO.enrolment, "--model", ALTO.enrolment), "enrolment.opus"),
        (("enrol", " ", ALTO.enrolment), "A name has"),
        (("enrol", "--folder", "missing"), "Cannot read the folder"),
        (("speakers", "import", "missing"), "There is no file"),
        (("speakers", "--library", ALTO.enrolment), "not a spkgui library"),
    ],
)
def test_a_mistake_gets_one_line_and_saves_nothing(tmp_path, arguments, message):
    run = spkgui(*arguments)
    assert (run.status, run.out, run.err.count("\n")) == (1, "", 1)
    assert message in run.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "line", ["sing", "enrol Ada", "enrol Ada --folder x", "identify", "identify --seconds nan", "recipes --loud"]
)
def test_wrong_usage(line):
    assert spkgui(*line.split()).status == 2
