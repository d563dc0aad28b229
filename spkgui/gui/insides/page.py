"""The Insides page."""

from functools import partial
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QListWidget, QListWidgetItem

from engine.explain.insides import INSIDES
from engine.figure import Figure
from engine.words import shortened
from spkgui.gui.controller import Controller
from spkgui.gui.layout import column, row, scrolling, stretched
from spkgui.gui.pages.voices_page import VoicesPage
from spkgui.gui.plots.figure_view import FigureView
from spkgui.gui.steps import steps
from spkgui.gui.widgets import label

_USUAL_FIGURES = 4
_INSIDE = Qt.ItemDataRole.UserRole
_FIGURE_LINES, _FIGURE_CHARACTERS = 17, 48  # the least room for one


class InsidesPage(VoicesPage):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.views: list[FigureView] = []
        self._shown = self._widest = 0
        self.topics = QListWidget()
        self.topics.setAccessibleName("What to look at")
        self.topics.setProperty("role", "list")
        self.topics.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list_topics()
        self.topics.currentItemChanged.connect(self._choose)
        self.subject = label(role="muted", wrap=True)
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(10)
        self._area = scrolling(self._grid)
        figures = stretched(column(self.subject, self._area), 0, 1)
        self.set_contents(stretched(row(self.topics, figures, margin=16, spacing=12), 0, 1))
        self.refresh_on(controller.trainer.changed, controller.answers.changed)
        for count in range(1, _USUAL_FIGURES + 1):
            steps().add(self, f"view {count}", partial(self._make_views, count))

    def refresh(self) -> None:
        super().refresh()
        controller = self.controller
        recognizer, voices = controller.trainer.recognizer, controller.roster.voices
        controller.explainer.cancel("insides")
        self.topics.setEnabled(recognizer is not None)
        self.subject.setVisible(recognizer is not None)
        if recognizer is None:
            self._say(controller.trainer.failure or "Learning the voices…")
            return
        last = None if controller.answers.hidden else controller.answers.last
        if not controller.trainer.ready or (last and last.recognizer is not recognizer):
            return  # a signal follows, once the utterance has been analysed again
        colours = controller.roster.colours
        inside = self.topics.currentItem().data(_INSIDE)
        analysis = last.analysis if last and last.analysis.opinions else None
        heard = "The last utterance" if analysis else "An enrolled take"
        name = shortened(recognizer.recipe.name, 40)
        self.subject.setText(f"{heard}, through the recipe {name}. A stage that it lacks comes from a paper's preset.")
        controller.explainer.submit(
            lambda job: inside.draw(recognizer, voices, analysis, job, colours),
            self._show,
            lambda error: self._say(controller.notices.describe(error)),
            title=f"Drawing: {inside.title}",
            key="insides",
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _list_topics(self) -> None:
        for group, members in groupby(INSIDES, lambda inside: inside.group):
            heading = QListWidgetItem(group, self.topics)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            (font := heading.font()).setBold(True)
            heading.setFont(font)
            for inside in members:
                QListWidgetItem(inside.title, self.topics).setData(_INSIDE, inside)
        self.topics.setCurrentRow(1)

    def _choose(self) -> None:
        self._area.verticalScrollBar().setValue(0)
        self.refresh()

    def _show(self, figures: list[Figure]) -> None:
        self._widest = 0 if figures[0].x_ticks else len(figures) - 1  # names along an axis need the room
        for view, figure in zip(self._views(len(figures)), figures, strict=True):
            view.show_figure_soon(figure)

    def _say(self, text: str) -> None:
        self._views(1)[0].show_message(text)

    def _make_views(self, count: int) -> None:
        while len(self.views) < count:
            self.views.append(view := FigureView())
            view.about.setChecked(True)
            view.hide()
            self._grid.addWidget(view)

    def _views(self, count: int) -> list[FigureView]:
        self._make_views(count)
        if count != self._shown:
            for view in self.views:  # a spare one would keep a voice that may be erased
                view.show_message("")
        self._shown = count
        self._lay_out()
        return self.views[:count]

    def _lay_out(self) -> None:
        metrics = self.topics.fontMetrics()
        character = metrics.horizontalAdvance("0")
        self.topics.setFixedWidth(self.topics.sizeHintForColumn(0) + 4 * character)
        room = self.width() - self.topics.width()
        columns = 2 if self._shown > 2 and room > 2 * _FIGURE_CHARACTERS * character else 1
        cell = 0
        for place, view in enumerate(self.views):
            span = columns if place == self._widest and self._shown % columns else 1  # the odd one out has a whole row
            self._grid.removeWidget(view)
            view.setMinimumHeight(_FIGURE_LINES * metrics.height())
            self._grid.addWidget(view, *divmod(cell, columns), 1, span)
            cell += span
            view.setVisible(place < self._shown)
        for line in range(self._grid.rowCount()):
            self._grid.setRowStretch(line, int(line * columns < self._shown))
        for side in range(2):
            self._grid.setColumnStretch(side, int(side < columns))
