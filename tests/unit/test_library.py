import os
import shutil
import sqlite3
import stat
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from engine.errors import DamagedRecording, EngineError
from engine.library import Library, clean_name, database, export_speakers, import_speakers, rows, schema
from engine.library.rows import Stored
from engine.types import RATE
from tests.media import clip, likeness

TESTS = Path(__file__).parents[1]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions, limits or signals")


def noise(seed, seconds=0.5):
    return np.random.default_rng(seed).normal(0, 0.1, round(seconds * RATE)).astype(np.float32)


def contents(library):
    return {name: [take.digest for take in takes] for name, takes in library.voices().items()}


def overwrite(path, marker, whole_page):
    """Zeroes a few bytes where `marker` is, or its whole page, which breaks SQLite's own structure too."""
    data = bytearray(path.read_bytes())
    start = data.index(marker)
    start, size = (start - start % 4096, 4096) if whole_page else (start, 16)
    data[start : start + size] = bytes(size)
    path.write_bytes(data)


def traces(folder, content):
    """How many stretches of `content` any file in the folder holds."""
    everything = b"".join(file.read_bytes() for file in folder.iterdir())
    return sum(content[start : start + 16] in everything for start in range(0, len(content) - 16, 200))


@pytest.fixture
def path(tmp_path):
    with Library(tmp_path / "voices.spkgui") as library:
        library.add_all({"Ada": [noise(1), noise(2)], "Ben": [noise(3)]})
        return library.path


def test_quiet_and_loud_audio_come_back_with_sixteen_bits():
    library = Library(None)
    for gain in (1e-4, 1, 30000):
        library.add(str(gain), gain * noise(0))
        np.testing.assert_allclose(library.voices()[str(gain)][0].load() / gain, noise(0), atol=1e-5)


def test_reading_and_mistakes_create_no_file(tmp_path):
    with Library(tmp_path / "new" / "voices.spkgui") as library:
        assert library.voices() == {}
        for mistake in (lambda: library.remove("Ada"), lambda: library.rename("Ada", "Ben")):
            with pytest.raises(EngineError, match="Nobody called Ada"):
                mistake()
    assert not list(tmp_path.iterdir())


@posix
@pytest.mark.parametrize("existed", [False, True])
def test_only_its_owner_can_read_it(tmp_path, existed):
    if existed:
        (tmp_path / "a").touch(0o644)
    with Library(tmp_path / "a") as library:
        library.add("Ada", noise(1))
        export_speakers(library, tmp_path / "b")
    assert {stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()} == {0o600}


def test_names_are_tidied_and_otherwise_kept():
    assert clean_name(" Zoe\u0308 \t\x1b King\u202e\n") == "Zoë King"
    for name in ("<b>x", "../../a", "'; DROP TABLE speakers; --", "می\u200cخواهم", "=1+1"):
        assert clean_name(name) == name
    for name in ("", " \n", "\u200d", "x" * 101):
        with pytest.raises(EngineError, match="from 1 to 100"):
            clean_name(name)


def test_limits(monkeypatch):
    library = Library(None)
    with pytest.raises(EngineError, match="at most 30 minutes"):
        library.add("Ada", np.ones(1801 * RATE, np.float32))
    monkeypatch.setattr(rows, "MAX_SPEAKERS", 2)
    with pytest.raises(EngineError, match="at most 2 speakers"):
        library.add_all({name: [noise(0)] for name in "ABC"})
    assert library.voices() == {}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (f"PRAGMA user_version = {schema.FORMAT + 1}", "newer spkgui"),
        ("PRAGMA application_id = 7", "not a spkgui library"),
        ("CREATE TRIGGER t AFTER INSERT ON speakers BEGIN DELETE FROM recordings; END", "not a spkgui library"),
        (None, "not a spkgui library"),
    ],
)
def test_a_newer_or_foreign_file_is_refused_and_left_untouched(path, change, message):
    if change:
        with closing(sqlite3.connect(path, isolation_level=None)) as sql:
            sql.execute(change)
    else:
        path.write_text("My thesis\n" * 100)
    before = path.read_bytes()
    with pytest.raises(EngineError, match=message):
        Library(path).add("Cleo", noise(4))
    assert [file.read_bytes() for file in path.parent.iterdir()] == [before]


@pytest.mark.parametrize("number", range(1, schema.FORMAT + 1))
def test_a_library_of_each_released_format_opens_whole(tmp_path, number):
    with Library(Path(shutil.copy(TESTS / "libraries" / f"format-{number}.spkgui", tmp_path))) as library:
        voices = library.voices()
        assert {name: len(takes) for name, takes in voices.items()} == {"Soprano (synthetic)": 2, "低音 (synthetic)": 1}
        assert library.damaged() == []
        assert likeness(voices["低音 (synthetic)"][0].load(), clip(1)[: 2 * RATE]) > 0.99
        library.add("Ada", noise(1))


@pytest.mark.parametrize("whole_page", [False, True])
def test_a_damaged_recording_is_named_the_rest_load_and_it_can_be_erased(path, whole_page):
    audio = Stored.of(noise(2)).audio
    overwrite(path, audio[7000:7016], whole_page)
    with Library(path) as library, pytest.raises(DamagedRecording, match="Ada"):
        library.voices()["Ada"][1].load()
    with Library(path) as library:
        loaded = library.with_voices(lambda voices: [take.load() for takes in voices.values() for take in takes])
        np.testing.assert_allclose(loaded, [noise(1), noise(3)], atol=1e-4)
        assert library.damaged(check_all=False) == [("Ada", 2)]
        library.remove("Ada", 2)
    assert traces(path.parent, audio) == 0
    with Library(path) as library:
        assert library.damaged() == []
        assert [len(takes) for takes in library.voices().values()] == [1, 1]


@pytest.mark.parametrize("whole_page", [False, True])
def test_enrolling_the_same_audio_again_mends_a_damaged_recording(path, whole_page):
    overwrite(path, Stored.of(noise(3)).audio[7000:7016], whole_page)
    with Library(path) as library:
        assert list(dict(library.damaged())) == ["Ben"]
        library.add("Ben", noise(3))
        assert library.damaged() == []
        assert list(library.voices()) == ["Ada", "Ben"]


@pytest.mark.parametrize("whole_page", [False, True])
def test_a_damaged_cache_is_rebuilt(path, whole_page):
    entry = {"slot/1": {"centres": noise(9)}}
    with Library(path) as library:
        library.cache.update(entry)
        before = contents(library)
    overwrite(path, noise(9).tobytes()[15000:15016], whole_page)
    with Library(path) as library:
        assert library.cache.get("slot/1") is None
        library.cache.update(entry)
        np.testing.assert_array_equal(library.cache.get("slot/1")["centres"], noise(9))
        assert (contents(library), library.damaged()) == (before, [])


def test_arrays_of_any_shape_and_kind_come_back_from_the_cache(path):
    table = np.arange(12).reshape(3, 4)
    arrays = {"odd": table[0, :3] > 1, "turned": table.T, "one": np.array(0.5), "none": np.zeros((0, 3), "f4")}
    with Library(path) as library:
        library.cache.update({"slot/1": arrays})
        for name, array in library.cache.get("slot/1").items():
            np.testing.assert_array_equal(array, arrays.pop(name), strict=True)
    assert not arrays


def test_python_objects_in_the_cache_are_never_loaded(path):
    with Library(path) as library:
        library.cache.update({"slot/1": {"a": np.array([{}], object)}, "other/1": {"a": np.ones(1)}})
        assert library.cache.get("other/1") is not None
        assert library.cache.get("slot/1") is None


def test_erasing_leaves_no_byte_of_the_name_the_voice_or_its_voiceprint(tmp_path):
    order = np.random.default_rng(0).permutation(120)
    takes = {f"Speaker {number:03} of many": [noise(number, 0.1 + number / 1000)] for number in order}
    with Library(tmp_path / "voices.spkgui") as library:
        library.add_all(takes)
        for name in list(takes)[::20]:
            library.cache.update({"voiceprint/1": {"centres": noise(999)}})
            stored = Stored.of(takes[name][0])
            secrets = (stored.audio, stored.digest.encode(), name.encode(), noise(999).tobytes())
            assert all(traces(tmp_path, secret) for secret in secrets)
            library.remove(name)
            assert not any(traces(tmp_path, secret) for secret in secrets)
        assert library.database.read(lambda sql: sql.execute("PRAGMA freelist_count").fetchone()) == (0,)


def test_erasing_on_a_nearly_full_disk_wipes_the_voice_and_rewrites_the_file_once_there_is_room(path, monkeypatch):
    def no_room(self):
        raise EngineError("The disk is full.")

    def ask(statement):
        return library.database._open(write=True).execute(statement).fetchone()[0]

    with Library(path) as library, monkeypatch.context() as patch:
        library.add("Cleo", voice := noise(4, 10))
        library.cache.update({"cleo/1": {"centres": (learned := noise(5, 2))}})
        size = path.stat().st_size
        patch.setattr(database.Database, "compact", no_room)
        ask("PRAGMA journal_mode = PERSIST")  # which leaves the journal at its largest
        library.remove("Cleo")
        assert Path(f"{path}-journal").stat().st_size < 60_000
        ask("PRAGMA journal_mode = DELETE")
        assert path.stat().st_size == size
        assert not any(traces(path.parent, secret) for secret in (Stored.of(voice).audio, learned.tobytes()))
    with Library(path) as library:
        assert (list(library.voices()), library.damaged()) == (["Ada", "Ben"], [])
        assert path.stat().st_size < size / 4


def test_a_voiceprint_learned_while_another_program_erases_is_not_stored(path):
    with Library(path) as training, Library(path) as erasing:
        cache = training.cache
        erasing.remove("Ada")
        assert list(training.voices()) == ["Ben"]
        cache.update({"ada/1": {"centres": noise(9)}})
        training.cache.update({"ben/1": {"centres": noise(8)}})
        assert [training.cache.get(key) is None for key in ("ada/1", "ben/1")] == [True, False]


def test_several_are_removed_together_or_not_at_all(path):
    with Library(path) as library:
        before = contents(library)
        with pytest.raises(EngineError, match="gone already"):
            library.remove_all([("Ben", None), ("Ada", 99)])
        removed = library.remove_all([("Ada", 1), ("Ada", 2), ("Ben", None)])
        assert library.voices() == {}
        for part in removed:
            library.restore(part)
        assert contents(library) == before


def test_undo_never_gives_a_voice_to_somebody_else(path):
    with Library(path) as library:
        removed = library.remove("Ada", 1)
        library.rename("Ada", "Cleo")
        library.add("Ada", noise(5))
        library.restore(removed)
        removed = library.remove("Ben")
        library.add("Ben", noise(6))
        library.restore(removed)
        counts = {name: len(takes) for name, takes in library.voices().items()}
        assert counts == {"Cleo": 2, "Ben (2)": 1, "Ada": 1, "Ben": 1}


def test_export_and_import_move_speakers_whole_and_overwrite_nothing(path, tmp_path):
    file, other = tmp_path / "export.spkgui", Library(None)
    other.add("Ada", noise(7))
    with Library(path) as library:
        assert export_speakers(library, file) == ["Ada", "Ben"]
        with pytest.raises(EngineError, match="exists already"):
            export_speakers(library, file, ["Ben"])
        for action in (import_speakers, lambda *both: export_speakers(*both, overwrite=True)):
            with pytest.raises(EngineError, match="the library that is open"):
                action(library, path)
        for _ in range(2):
            assert import_speakers(other, file) == {"Ada": "Ada (2)", "Ben": "Ben"}
        ada, ben = contents(library).values()
    assert contents(other) == {"Ada": [Stored.of(noise(7)).digest], "Ada (2)": ada, "Ben": ben}
    np.testing.assert_allclose(other.voices()["Ben"][0].load(), noise(3), atol=1e-4)


def test_a_damaged_file_imports_nobody(path):
    overwrite(path, Stored.of(noise(3)).audio[7000:7016], whole_page=False)
    with pytest.raises(EngineError, match="Ben.*damaged"):
        import_speakers(library := Library(None), path)
    assert library.voices() == {}


def test_a_full_disk_changes_nothing(path):
    with Library(path) as library:
        before = contents(library)
        library.database.read(lambda sql: sql.execute("PRAGMA max_page_count = 1").fetchall())  # no more than now
        with pytest.raises(EngineError, match="disk is full"):
            library.add("Cleo", noise(4))
        library.cache.update({"slot/1": {"centres": noise(9)}})
        assert (contents(library), library.damaged()) == (before, [])


@posix
def test_a_read_only_folder_can_be_read_and_says_why_it_cannot_be_written(path):
    with tempfile.TemporaryDirectory() as folder:
        Path(copy := shutil.copy(path, folder)).chmod(0o444)
        Path(folder).chmod(0o555)
        user = os.geteuid()
        os.seteuid(user or 65534)  # root may write anywhere
        try:
            with Library(Path(copy)) as library:
                library.cache.update({"slot/1": {"centres": noise(9)}})
                with pytest.raises(EngineError, match="read-only"):
                    library.add("Cleo", noise(4))
                assert list(library.voices()) == ["Ada", "Ben"]
            with pytest.raises(EngineError, match="Permission denied"):
                Library(Path(folder, "new")).add("Cleo", noise(4))
        finally:
            os.seteuid(user)


def test_a_library_that_stays_locked_says_so(path, monkeypatch):
    monkeypatch.setattr(database, "LOCK_PATIENCE_S", 0)
    with Library(path) as library, closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(EngineError, match="another program is using it"):
            library.add("Cleo", noise(4))
        other.rollback()
        library.add("Cleo", noise(4))
        assert "Cleo" in library.voices()


@posix
def test_two_writers_that_are_killed_lose_nothing_that_was_confirmed():
    run = subprocess.run([sys.executable, TESTS / "stress" / "kills.py", "20"], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


NAMES = st.sampled_from(["Ada", "ada", "Ben", "李"])


class Operations(RuleBasedStateMachine):
    """Any sequence of operations leaves the file as it leaves a plain dictionary."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.library = Library(Path(self.folder.name, "voices.spkgui"))
        self.expected = {}

    def teardown(self):
        self.library.close()
        self.folder.cleanup()

    @rule(name=NAMES, seed=st.integers(0, 3))
    def add(self, name, seed):
        self.library.add(name, noise(seed, 0.1))
        self.expected.setdefault(name, set()).add(Stored.of(noise(seed, 0.1)).digest)

    @rule(old=NAMES, new=NAMES)
    def rename(self, old, new):
        if old in self.expected and (new == old or new not in self.expected):
            self.library.rename(old, new)
            self.expected[new] = self.expected.pop(old)
        else:
            with pytest.raises(EngineError):
                self.library.rename(old, new)

    @precondition(lambda self: self.expected)
    @rule(data=st.data(), whole=st.booleans(), undo=st.booleans())
    def remove(self, data, whole, undo):
        name = data.draw(st.sampled_from(sorted(self.expected)))
        take = self.library.voices()[name][0]
        removed = self.library.remove(name, None if whole else take.id)
        if undo:
            self.library.restore(removed)
        elif whole or len(self.expected[name]) == 1:
            del self.expected[name]
        else:
            self.expected[name].remove(take.digest)

    @precondition(lambda self: self.expected)
    @rule()
    def export_and_import(self):
        export_speakers(self.library, file := Path(self.folder.name, "export"), overwrite=True)
        assert import_speakers(self.library, file) == {name: name for name in self.expected}

    @rule()
    def reopen(self):
        self.library.close()
        self.library = Library(self.library.path)

    @invariant()
    def holds_what_is_expected(self):
        found = {name: sorted(digests) for name, digests in contents(self.library).items()}
        assert found == {name: sorted(digests) for name, digests in self.expected.items()}
        assert self.library.damaged() == []


TestOperations = Operations.TestCase
TestOperations.settings = settings(max_examples=15, stateful_step_count=20)
