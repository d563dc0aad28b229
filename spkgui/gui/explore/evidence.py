"""Each person's running score over the last utterance."""

from engine.explain.running_evidence import evidence_figure
from spkgui.gui.controller import Controller
from spkgui.gui.explore.tab import Tab
from spkgui.gui.layout import column
from spkgui.gui.plots.figure_view import FigureView


class EvidenceTab(Tab):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.view = FigureView()
        self.view.about.setChecked(True)
        self.set_contents(column(self.view))
        self.refresh_on(controller.answers.changed, controller.answers.looked, controller.capture.changed)

    def refresh(self) -> None:
        answers = self.controller.answers
        if answers.listening and not answers.guess_first:
            self.cancel()
            self.show_contents()
            if answers.glance:
                self.view.show_figure(answers.glance.evidence)
            else:
                self.view.show_message("The lines start with the first words.", "Evidence over time")
        elif last := self.utterance("watch the evidence for each speaker grow as they talk"):
            recognizer, samples, colours = last.recognizer, last.analysis.samples, self.controller.roster.colours
            if not answers.glance:  # or else the live lines stand until the whole ones come
                self.view.show_message("Following the evidence…", "Evidence over time")
            self.compute(
                lambda job: evidence_figure(recognizer, samples, colours, job),
                self.view.show_figure,
                title="Following the evidence",
            )
