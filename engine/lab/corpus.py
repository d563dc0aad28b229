"""Whose recordings are whose, and from which session, in the layouts that people have. No audio is read here."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

import numpy as np

from engine.audio.folders import audio_files
from engine.errors import EngineError
from engine.types import Recording, Voices
from engine.words import counted

_FOR_TRAINING = re.compile(r"train|enrol", re.IGNORECASE)

Place = tuple[str, str] | None  # a file's speaker and session; None leaves the file out


@dataclass(frozen=True)
class Item:
    """One recording of a speaker."""

    label: str
    session: str
    source: Path | Recording | np.ndarray

    @property
    def for_training(self) -> bool:
        """Whether its session is named as one to enrol from."""
        return bool(_FOR_TRAINING.match(self.session))


@dataclass(frozen=True)
class Corpus:
    layout: str
    arguments: tuple[str, ...]  # what tells `spkgui evaluate` where it is
    speakers: dict[str, list[Item]]

    @property
    def sessions(self) -> list[str]:
        """Those named for training come first."""
        found = {(not item.for_training, item.session) for items in self.speakers.values() for item in items}
        return [session for _, session in sorted(found, key=lambda pair: (pair[0], natural_order(pair[1])))]

    def __str__(self) -> str:
        recordings = sum(map(len, self.speakers.values()))
        counts = counted(len(self.speakers), "speaker"), counted(recordings, "recording")
        return f"{self.layout}: {', '.join(counts)}, {counted(len(self.sessions), 'session')}"


def natural_order(name: str) -> list[str | int]:
    """A sort key that puts s2 before s10."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"([0-9]+)", name.casefold()))]


def _king(file: PurePath) -> Place:
    """Folders above the sessions tell apart the two sites, whose speakers are both numbered from 1."""
    match = re.fullmatch(r"(spkr[0-9]+)\.(?:dat|wav)", file.name.lower())
    return ("/".join([*file.parts[:-2], match[1]]), file.parent.name.lower()) if match and file.parent.name else None


def _timit(file: PurePath) -> Place:
    """Everyone reads the two SA sentences, so they are left out, as is usual."""
    match = re.search(r"(?:^|/)([FM][A-Z]{3}[0-9])/S[IX][0-9]+\.[^/]+$", file.as_posix().upper())
    return (match[1], "1") if match else None


def _librispeech(file: PurePath) -> Place:
    match = re.search(r"(?:^|/)([0-9]+)/([0-9]+)/\1-\2-[0-9]+\.[^/]+$", file.as_posix())
    return (match[1], match[2]) if match else None


def _train_and_test(file: PurePath) -> Place:
    """train/ada.wav, or train/ada/any.wav."""
    if len(file.parts) > 1 and re.fullmatch(r"(train|test|enroll?)(ing|ment)?([ _-]?data)?", file.parts[0].lower()):
        return file.stem if len(file.parts) == 2 else file.parts[1], file.parts[0].lower()
    return None


def _speaker_folder(file: PurePath) -> Place:
    """ada/session.wav, or ada/session/any.wav."""
    if len(file.parts) > 1:
        return file.parts[0], file.stem if len(file.parts) == 2 else file.parts[1]
    return None


_FOLDERS = "Folders"
_LAYOUTS: dict[str, Callable[[PurePath], Place]] = {
    "KING": _king,
    "TIMIT": _timit,
    "LibriSpeech": _librispeech,
    "Train and test folders": _train_and_test,
}


def folder_corpus(folder: Path) -> Corpus:
    """The layout is the first that accounts for most of the files."""
    if not folder.is_dir():
        raise EngineError(f"{folder} is not a folder.")
    folder = folder.resolve()
    files = [file.relative_to(folder) for file in audio_files(folder) if file != folder]
    # An archive often unpacks into one folder inside another.
    while len({file.parts[0] for file in files}) == 1 and all(len(file.parts) > 2 for file in files):
        folder, files = folder / files[0].parts[0], [Path(*file.parts[1:]) for file in files]
    layout = next((name for name, place in _LAYOUTS.items() if 2 * sum(map(bool, map(place, files))) > len(files)), "")
    place = _LAYOUTS.get(layout, _speaker_folder)
    speakers: dict[str, dict[object, Item]] = {}
    for file in sorted(files, key=lambda file: natural_order(file.as_posix())):
        if found := place(file):
            # Corpora often hold each recording in two formats, as SI1027.WAV and SI1027.WAV.wav.
            same = (file.parent, file.name.split(".")[0]) if place in (_king, _timit, _librispeech) else file
            speakers.setdefault(found[0], {}).setdefault(same, Item(file.as_posix(), found[1], folder / file))
    if not speakers:
        raise EngineError(f"{folder} has no subfolders with audio. Give each speaker a subfolder of their own.")
    listed = {name: list(speakers[name].values()) for name in sorted(speakers, key=natural_order)}
    return Corpus(layout or _FOLDERS, (str(folder),), _with_common_sessions(listed))


def _with_common_sessions(speakers: dict[str, list[Item]]) -> dict[str, list[Item]]:
    """Sessions keep their names where speakers share them. Chapters and dates become 1, 2, 3 for each speaker."""
    holders = Counter(session for items in speakers.values() for session in {item.session for item in items})
    named_for_training = any(item.for_training for items in speakers.values() for item in items)
    if named_for_training or 2 * max(holders.values()) > len(speakers):
        return speakers

    def numbered(items: Sequence[Item]) -> list[Item]:
        numbers = {session: str(i) for i, session in enumerate(dict.fromkeys(item.session for item in items), 1)}
        return [replace(item, session=numbers[item.session]) for item in items]

    return {name: numbered(items) for name, items in speakers.items()}


def library_corpus(voices: Voices, path: Path | None) -> Corpus:
    """Each of a speaker's recordings is a session."""
    speakers = {
        name: [Item(f"{name}, recording {i}", str(i), take) for i, take in enumerate(takes, 1)]
        for name, takes in voices.items()
    }
    return Corpus("Library", ("--library", str(path.resolve())) if path else (), speakers)
