"""Saving a file whole or not at all, so that a full disk cannot spoil the one that was there."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.errors import EngineError


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` if the block ends well."""
    try:
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=path.parent) as folder:
            yield (draft := Path(folder, path.name))
            draft.replace(path)
    except OSError as error:
        raise EngineError(f"Cannot save {path}: {error.strerror}.") from error


def save(path: Path, content: bytes) -> None:
    with draft_of(path) as draft:
        draft.write_bytes(content)
