import errno

import pytest

from engine.errors import EngineError
from engine.saving import draft_of, save


def test_a_save_that_fails_half_way_leaves_the_old_file_and_nothing_else(tmp_path):
    save(path := tmp_path / "report.html", b"old")
    with pytest.raises(EngineError, match="Cannot save .*report.html: No space"), draft_of(path) as draft:
        draft.write_bytes(b"ne")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
    save(path, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"new"]
