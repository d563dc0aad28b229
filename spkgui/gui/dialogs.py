"""Questions for the user. None blocks: each calls `then` with the answer, or never."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QCompleter, QDialog, QDialogButtonBox, QFileDialog, QLineEdit, QPushButton, QWidget

from spkgui.gui.layout import column, row
from spkgui.gui.state.preferences import Preferences
from spkgui.gui.theme import theme
from spkgui.gui.widgets import button, label

AUDIO = "Audio and video (*.wav *.flac *.mp3 *.m4a *.ogg *.opus *.webm *.aiff *.aif *.sph *.mp4 *.mov);;All files (*)"
LIBRARY = "Voice libraries (*.spkgui);;All files (*)"


def _prepare(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    theme().dress(dialog)


def _file_dialog(parent: QWidget, title: str, filter: str, then: Callable[[list[Path]], object]) -> QFileDialog:
    dialog = QFileDialog(parent.window(), title, Preferences().folder or str(Path.home()), filter)
    _prepare(dialog)

    def chosen(files: list[str]) -> None:
        Preferences().folder = str(Path(files[0]).parent)
        then([Path(file) for file in files])

    dialog.filesSelected.connect(chosen)
    return dialog


def ask_open(parent: QWidget, title: str, then: Callable[[Path], object], filter: str = "") -> None:
    dialog = _file_dialog(parent, title, filter, lambda paths: then(paths[0]))
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_files(parent: QWidget, title: str, then: Callable[[list[Path]], object], filter: str = "") -> None:
    dialog = _file_dialog(parent, title, filter, then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.open()


def ask_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, "", lambda paths: then(paths[0]))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def ask_save(parent: QWidget, title: str, name: str, then: Callable[[Path], object], filter: str = "") -> None:
    """`name` is the suggested file name, whose extension is added where the user types none."""
    dialog = _file_dialog(parent, title, filter, lambda paths: then(paths[0]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    dialog.open()


def _dialog(parent: QWidget, title: str) -> QDialog:
    _prepare(dialog := QDialog(parent.window()))
    dialog.setWindowTitle(title)
    return dialog


def show(parent: QWidget, title: str, width: int, *parts: QWidget) -> None:
    """A dialog that is only read, and closed."""
    dialog = _dialog(parent, title)
    dialog.setLayout(column(*parts, row(None, button("Close", dialog.reject)), margin=18, spacing=12))
    dialog.ensurePolished()
    dialog.resize(width, dialog.heightForWidth(width))
    dialog.open()


def form(parent: QWidget, title: str, verb: str, then: Callable[[], object], *parts: QWidget) -> QDialog:
    """A dialog of `parts`, with Cancel and a button that says what it does."""
    dialog = _dialog(parent, title)
    dialog.setMinimumWidth(440)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    buttons.button(QDialogButtonBox.StandardButton.Cancel).setIcon(QIcon())
    buttons.addButton(accept := QPushButton(verb), QDialogButtonBox.ButtonRole.AcceptRole)
    accept.setProperty("role", "primary")
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    dialog.accepted.connect(lambda: then())
    dialog.setLayout(column(*parts, buttons, margin=18, spacing=12))
    dialog.open()
    return dialog


def accept_button(dialog: QDialog) -> QPushButton:
    return next(button for button in dialog.findChildren(QPushButton) if button.property("role") == "primary")


def ask_name(
    parent: QWidget, title: str, question: str, name: str, then: Callable[[str], object], known: Iterable[str] = ()
) -> None:
    """Names that are `known` are completed, so that a slip of spelling does not make one person two."""
    field = QLineEdit(name)
    field.setCompleter(completer := QCompleter(sorted(known), field))
    completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    field.setAccessibleName(question)
    field.selectAll()
    form(parent, title, title, lambda: then(field.text()), label(question, wrap=True), field)


def confirm(parent: QWidget, verb: str, question: str, then: Callable[[], object]) -> None:
    """For what cannot be undone, so Enter cancels."""
    buttons = form(parent, verb, verb, then, label(question, wrap=True)).findChild(QDialogButtonBox)
    assert buttons
    cancel = buttons.button(QDialogButtonBox.StandardButton.Cancel)
    cancel.setDefault(True)
    cancel.setFocus()
