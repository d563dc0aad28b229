"""Settings: the voice model and the look. Each takes effect at once."""

from functools import partial

from PySide6.QtWidgets import QDialog, QLayout, QWidget

from engine.presets import PRESETS
from spkgui.gui import dialogs
from spkgui.gui.controller import Controller
from spkgui.gui.fields import Choice
from spkgui.gui.layout import card, column, row
from spkgui.gui.network_panel import OFFER, NetworkPanel
from spkgui.gui.theme import CHOICES, theme
from spkgui.gui.widgets import button, label


class SettingsDialog(QDialog):
    def __init__(self, controller: Controller, parent: QWidget) -> None:
        super().__init__(parent)
        self._controller, model = controller, controller.voice_model
        self.setWindowTitle("Settings")
        self.in_use, self._offer = label(wrap=True), label(OFFER, "muted", wrap=True)
        self._offer.setMinimumWidth(540)
        self.use_downloaded = button("Use the downloaded network", partial(model.use, None))
        self.use_built_in = button("Use the built-in encoder", model.use_built_in)
        self.own = button(
            "Use my own file…", partial(dialogs.ask_open, self, "Speaker network", model.use, "ONNX (*.onnx)")
        )
        self.network = NetworkPanel(model, self.use_downloaded, self.use_built_in, self.own)
        self.reset = button("Reset all settings", self._reset)
        self.theme = Choice("Theme", 10)
        self.theme.addItems(CHOICES)
        self.theme.activated.connect(lambda: self._set_theme(self.theme.currentText()))
        layout = column(
            card(column(label("Voice model", "title"), self.in_use, self._offer, self.network)),
            card(row(label("Theme", "title"), None, self.theme)),
            row(self.reset, None, button("Close", self.reject)),
            margin=16,
            spacing=12,
        )
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        theme().dress(self)
        model.changed.connect(self._refresh)
        self._refresh()

    def _set_theme(self, name: str) -> None:
        self._controller.preferences.theme = name
        theme().use(name, theme().look.projector)

    def _reset(self) -> None:
        """Voices are not settings, and stay."""
        controller = self._controller
        controller.trainer.set_recipe(PRESETS["default"])
        controller.trainer.set_closed_set(False)
        controller.voice_model.use_built_in()
        library = controller.preferences.library
        controller.preferences.store.clear()
        controller.preferences.library = library
        controller.voice_model.restore()
        controller.capture.rescan(quietly=True)
        self._set_theme(controller.preferences.theme)
        self._refresh()

    def _refresh(self) -> None:
        model, preferences = self._controller.voice_model, self._controller.preferences
        network = self._controller.trainer.network
        self.in_use.setText(f"In use: {model.label}. Switching needs no new recordings.")
        self._offer.setText(OFFER if not model.downloaded else "The pretrained network is on this computer.")
        self.use_built_in.setVisible(network is not None)
        self.use_downloaded.setVisible(model.downloaded and (network is None or bool(preferences.network)))
        self.theme.setCurrentText(preferences.theme)
