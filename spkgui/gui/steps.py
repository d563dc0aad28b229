"""Work for the GUI thread that is too long for one go. Between two steps it paints and takes input."""

from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QObject, QTimer
from shiboken6 import isValid

_PAUSE_MS = 3  # without one, the next step would run before other timers do

Step = Callable[[], object]


class Steps:
    def __init__(self) -> None:
        self._waiting: dict[tuple[QObject, str], Step] = {}
        self._timer = QTimer(singleShot=True, interval=_PAUSE_MS)
        self._timer.timeout.connect(self._take_next)

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def add(self, owner: QObject, name: str, step: Step) -> None:
        """Goes last, and replaces the owner's waiting step of that name. It is dropped if the owner is deleted."""
        self.drop(owner, name)
        self._waiting[owner, name] = step
        if not self._timer.isActive():
            self._timer.start()

    def drop(self, owner: QObject, name: str) -> None:
        self._waiting.pop((owner, name), None)

    def _take_next(self) -> None:
        if not self._waiting:
            return
        owner, name = next(iter(self._waiting))
        step = self._waiting.pop((owner, name))
        try:
            if isValid(owner):
                step()
        finally:
            if self._waiting:
                self._timer.start()


@cache
def steps() -> Steps:
    return Steps()
