"""Where the user's data lives, for the window and the command line alike."""

import os
from pathlib import Path

import platformdirs

from engine.methods.network import Network
from engine.pretrained import open_network


def data_folder() -> Path:
    return Path(os.environ.get("SPKGUI_HOME") or platformdirs.user_data_path("spkgui", appauthor=False))


def default_library() -> Path:
    return data_folder() / "voices.spkgui"


def downloaded_network() -> Path:
    return data_folder() / "campplus.onnx"


def network_in_use(chosen: Path | None = None, brief: bool = False) -> Network | None:
    """The user's own file, or else the downloaded network; None leaves the built-in encoder.

    Raises EngineError for a file that is no good.
    """
    if chosen is None and not downloaded_network().exists():
        return None
    return open_network(chosen or downloaded_network(), brief)
