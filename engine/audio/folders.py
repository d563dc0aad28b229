"""Finding the audio in folders as people keep them."""

import os
from pathlib import Path

from engine.audio.files import is_audio
from engine.errors import EngineError

MAX_FILES = 500_000

# A file with one of these extensions is meant to be audio, so it is reported if it is not.
_AUDIO = {
    *(".wav", ".flac", ".mp3", ".m4a", ".aac", ".ogg", ".opus", ".webm", ".aif", ".aiff", ".sph", ".wma", ".amr"),
    ".dat",  # KING's samples as text, which the Lab reads
}
# These are passed over unopened, as corpora hold thousands. Any other file is judged by its content.
_NOT_AUDIO = {
    *(".txt", ".md", ".rtf", ".pdf", ".doc", ".docx", ".odt", ".csv", ".tsv", ".xls", ".xlsx", ".json", ".xml"),
    *(".html", ".log", ".ini", ".db", ".zip", ".jpg", ".jpeg", ".png", ".gif", ".srt", ".vtt", ".rttm", ".lab"),
    *(".phn", ".wrd", ".textgrid", ".m3u", ".m3u8", ".cue", ".py", ".m", ".mat"),
}
_SYSTEM_FOLDERS = {"__macosx", "$recycle.bin", "system volume information", "lost+found", "@eadir"}


def _hidden(name: str) -> bool:
    return name.startswith(".") or name.casefold() in _SYSTEM_FOLDERS


def _may_be_audio(file: Path) -> bool:
    """A broken link counts, so that it is reported. A pipe does not, since reading it would wait for ever."""
    suffix = file.suffix.lower()
    if suffix in _AUDIO:
        return os.path.isfile(file) or not os.path.exists(file)
    return suffix not in _NOT_AUDIO and os.path.isfile(file) and is_audio(file)


def audio_files(path: Path) -> list[Path]:
    """A file itself, or the audio in a folder at any depth, in order of name.

    A folder that cannot be opened is listed too, so that whoever reads the list reports it.
    """
    if not os.path.isdir(path):
        return [path]
    files: list[Path] = []
    closed: list[Path] = []
    entered = set(path.resolve().parents)  # links are followed, but never upwards or twice
    for parent, subfolders, names in os.walk(path, onerror=lambda e: closed.append(Path(e.filename)), followlinks=True):
        if (real := Path(parent).resolve()) in entered:
            subfolders.clear()
            continue
        entered.add(real)
        subfolders[:] = sorted(name for name in subfolders if not _hidden(name))
        files += [Path(parent, name) for name in names if not _hidden(name)]
        if len(files) > MAX_FILES:
            raise EngineError(f"{path} holds more than {MAX_FILES:,} files. Choose a smaller folder.")
    return sorted([*closed, *filter(_may_be_audio, files)])


def speaker_folders(folder: Path) -> dict[str, list[Path]]:
    """The files of each subfolder that has any, under its name."""
    try:
        subfolders = sorted(path for path in folder.iterdir() if path.is_dir() and not _hidden(path.name))
    except OSError as error:
        raise EngineError(f"Cannot read the folder {folder}: {error.strerror}.") from error
    speakers = {path.name: files for path in subfolders if (files := audio_files(path))}
    if not speakers:
        raise EngineError(f"{folder} has no subfolders with audio. Give each speaker a subfolder of their own.")
    return speakers
