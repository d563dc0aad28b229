"""The Help menu's two pages."""

from PySide6.QtWidgets import QWidget

from spkgui import __version__, settings
from spkgui.gui import dialogs
from spkgui.gui.widgets import label


def _show(parent: QWidget, title: str, *paragraphs: str) -> None:
    dialogs.show(parent, title, 560, label(title, "heading"), *(label(text, wrap=True) for text in paragraphs))


def show_privacy(parent: QWidget) -> None:
    _show(
        parent,
        "What is stored",
        "The library holds each speaker's name, the takes that you enrolled, and what was learned from them. Deleting a"
        " speaker wipes all three from the file.",
        "What you identify or listen to stays in memory, unless you enrol it. Guests are never written to disk."
        " Listen's log of turns, if you keep one, holds names and times.",
        "Nothing leaves this computer. The only connection is the pretrained network's download, if you ask.",
        "A recording of a voice can fool spkgui, so never use it to control access.",
        f"Settings and the default library are in {settings.data_folder()}.",
    )


def show_about(parent: QWidget) -> None:
    _show(
        parent,
        f"spkgui {__version__}",
        "Live speaker identification that shows its reasons.",
        "Free software under the MIT licence. The built-in encoder was trained on LibriSpeech and speechocean762"
        " (CC BY 4.0). The demo voices are synthetic. The window uses Qt through PySide6 (LGPL) and pyqtgraph.",
    )
