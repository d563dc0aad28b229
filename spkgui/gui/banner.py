"""The strip that shows the latest notice, with what can be done about it."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame

from engine.words import shortened
from spkgui.gui.layout import row, stretched
from spkgui.gui.state.notices import Notices
from spkgui.gui.widgets import announce, button, icon_button, label, set_tone

_GOOD_NEWS_MS = 12_000  # warnings stay until they are dismissed


class Banner(QFrame):
    def __init__(self, notices: Notices) -> None:
        super().__init__()
        self._notices = notices
        self.setProperty("role", "banner")
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.offer = button("", self._accept)
        self.offer.hide()
        layout = stretched(row(self.text, self.offer, icon_button("close", "Dismiss the message", notices.clear)), 1)
        layout.setContentsMargins(16, 5, 10, 5)
        self.setLayout(layout)
        self.setMinimumHeight(40)
        self._expiry = QTimer(self, singleShot=True, interval=_GOOD_NEWS_MS)
        self._expiry.timeout.connect(notices.clear)
        notices.changed.connect(self._refresh)
        self.hide()

    def _accept(self) -> None:
        if (notice := self._notices.current) and notice.offer:
            self._notices.clear()
            notice.offer[1]()

    def _refresh(self) -> None:
        notice = self._notices.current
        self._expiry.stop()
        if notice:
            self.text.setText(shortened(notice.text, 500))
            self.offer.setText(notice.offer[0] if notice.offer else "")
            self.offer.setVisible(notice.offer is not None)
            set_tone(self, notice.tone)
            announce(self, notice.text)
            if not notice.tone:
                self._expiry.start()
        self.setVisible(notice is not None)
