"""Getting the pretrained network, on the first screen and in Settings."""

from PySide6.QtWidgets import QWidget

from engine.downloads import SIZE_MB
from spkgui.gui.layout import column, panel, row, stretched
from spkgui.gui.state.voice_model import VoiceModel
from spkgui.gui.widgets import PROGRESS_STEPS, button, label, progress_bar, set_tone

OFFER = (
    "A larger, pretrained network makes far fewer mistakes in noisy rooms and over the telephone. It is one download"
    f" of {SIZE_MB} MB from Hugging Face. No voice is sent, and spkgui works without it."
)


class NetworkPanel(QWidget):
    """`others` are further buttons, which give way to the progress bar too."""

    def __init__(self, model: VoiceModel, *others: QWidget) -> None:
        super().__init__()
        self._model = model
        self.download = button(f"Download ({SIZE_MB} MB)", model.download, icon="download")
        self.cancel, self.problem = button("Cancel", model.cancel), label(wrap=True)
        set_tone(self.problem, "danger")
        self._status, self.bar = label(role="muted"), progress_bar("Download")
        self._buttons = panel(row(self.download, *others, None))
        self._progress = panel(stretched(row(self._status, self.bar, self.cancel), 0, 1))
        self.setLayout(column(self._buttons, self._progress, self.problem))
        model.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        model = self._model
        self._buttons.setVisible(not model.busy)
        self._progress.setVisible(model.busy)
        self.download.setVisible(not model.downloaded or bool(model.problem))
        self.problem.setText(model.problem)
        self.problem.setVisible(bool(model.problem))
        if model.job:
            self._status.setText(model.job.text or model.job.title)
            self.bar.setValue(round(PROGRESS_STEPS * model.job.fraction))
