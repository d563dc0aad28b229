"""Times every feature of the window, with 100 speakers and with 1,000.

    SPKGUI_SPEECH=... xvfb-run -s "-screen 0 1400x900x24" python -m tests.benchmarks.window [--model FILE] [PART...]

Recordings are played in the microphone's place, at their own speed. Run it on a quiet machine.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import soundfile
import soxr
from PySide6.QtWidgets import QApplication

from engine.audio.files import Replay, read
from engine.library import Library
from engine.presets import PRESETS
from engine.types import RATE
from spkgui.gui.app import open_window
from spkgui.gui.explore.page import TABS
from spkgui.gui.pages.catalog import LISTED
from spkgui.gui.theme import theme
from tests.benchmarks.event_loop import Paints, report, run_for, run_until, stalls

PARTS = ("starting", "answering", "pages", "listening", "presets", "plots", "lab", "files", "crowd", "network")
ENROLMENT_S = 3  # of each of the 100, as in the paper task
LAB_SPEAKERS = 10
EMPTY_WINDOW = """
import os, pyqtgraph
class Plot(pyqtgraph.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        print(flush=True)
        os._exit(0)
app = pyqtgraph.mkQApp()
plot = Plot()
plot.resize(1280, 800)
plot.show()
app.exec()
"""
# Prints a line when Identify can be pressed, and one when a file has been identified. Once every page has been built,
# it prints the peak memory.
OUR_WINDOW = """
import os, pathlib, re, sys
from PySide6.QtCore import QTimer
from spkgui.__main__ import main
def watch(window, clip=pathlib.Path(sys.argv.pop())):
    def usable():
        window.repaint()
        print(flush=True)
        window.controller.identify_file(clip)
    def answered():
        window.controller.answers.changed.disconnect(on_answer)
        window.repaint()
        print(flush=True)
        window.prepare_pages()
        QTimer(window, timeout=finish).start(20)
    def finish():
        if not window.busy:
            print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1], flush=True)
            os._exit(0)
    window.controller.roster.changed.connect(usable)
    window.controller.answers.changed.connect(on_answer := lambda: window.controller.answers.last and answered())
from PySide6.QtWidgets import QApplication, QMainWindow
def run(app, loop=QApplication.exec):
    watch(next(widget for widget in app.topLevelWidgets() if isinstance(widget, QMainWindow)))
    loop()
QApplication.exec = run
main()
"""


class TimedReplay(Replay):
    def blocks(self):
        for block in super().blocks():
            self.last_block_at = time.perf_counter()
            yield block


class Bench:
    def __init__(self, folder, model):
        self.folder, self.model = folder, model
        self.library = folder / "hundred.spkgui"
        self.people = sorted((Path(os.environ["SPKGUI_SPEECH"]) / "dev" / "voices").iterdir())
        self.clip = folder / "clip.wav"
        soundfile.write(self.clip, self.speech(0, 3), RATE)
        self.window = open_window(self.library)
        self.controller = self.window.controller
        self.settle()
        # Made now, or reading them would count as stalls. At another speed, each is a new voice.
        self.newcomers = [
            soxr.resample(self.speech(person, 13), RATE, RATE * 0.85) for person in range(6 + len(PRESETS))
        ]

    def settle(self):
        run_until(lambda: not self.window.busy)
        run_for(0.02)  # for the last paint

    def timed(self, what, act, *arguments):
        """Seconds until all that follows from `act` has been computed and drawn."""
        started = time.perf_counter()
        act(*arguments)
        run_until(lambda: not self.window.busy)
        seconds = time.perf_counter() - started
        if what:
            report(what, f"{seconds:.2f} s")
        run_for(0.02)
        return seconds

    def speech(self, person, seconds):
        return read(self.people[person] / "same-day.flac")[: seconds * RATE]

    def say(self, samples, speed=1.0):
        source = TimedReplay(samples, speed)
        self.controller.capture.open_microphone = lambda patient: source
        return source

    def enrolling(self):
        for person in self.people:
            (folder := self.folder / "class" / person.name).mkdir(parents=True)
            soundfile.write(folder / "take.wav", read(person / "enrol.flac")[: ENROLMENT_S * RATE], RATE)
        with stalls("preparing the pages"):
            self.timed("", self.window.prepare_pages)
        with stalls("enrolling 100 speakers"):
            self.timed("Enrolling a folder of 100 speakers", self.controller.roster.add_folder, self.folder / "class")
        self.timed("", self.controller.identify_file, self.clip)

    def launch(self, *arguments):
        """Seconds to each of its empty lines, and megabytes for any other."""
        self.controller.preferences.store.sync()
        # As when installed, with compiled bytecode. The first launch compiles it, and a median leaves that out.
        env = {"PYTHONPYCACHEPREFIX": str(self.folder / "bytecode")} | os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
        started = time.perf_counter()
        with subprocess.Popen([sys.executable, "-c", *arguments], stdout=subprocess.PIPE, env=env) as child:
            return [int(line) / 1024 if line.strip() else time.perf_counter() - started for line in child.stdout]

    def launches(self, count, model):
        ours = OUR_WINDOW, "--library", self.library, self.clip
        runs = [self.launch(EMPTY_WINDOW) + self.launch(*ours) for _ in range(count)]
        empty, usable, answered, memory = np.median(runs, axis=0)
        report(f"Launch to a usable window, {model}", f"{usable:.2f} s ({usable / empty:.2f}x an empty window)")
        report(f"Launch to the answer for a file, {model}", f"{answered:.2f} s")
        report(f"Peak memory by then, with every page built, {model}", f"{memory:.0f} MB")

    def starting(self):
        self.launches(5, "built-in")

    def answer_times(self, what, count):
        card, delays = self.window.show_page("Identify").card, []
        paints, answered, answers = Paints(card.answer), [], self.controller.answers
        utterances = [self.speech(person, 2) for person in range(0, 100, 100 // count)[:count]]
        answers.changed.connect(note := lambda: answered.append(time.perf_counter()))
        with stalls(f"identifying, {what}"):
            for utterance in utterances:
                source = self.say(utterance)
                self.timed("", self.controller.toggle_identify)
                delays.append(next(at for at in paints.times if at > answered[-1]) - source.last_block_at)
        answers.changed.disconnect(note)
        figure = f"{1000 * statistics.median(delays):.0f} ms (worst {1000 * max(delays):.0f})"
        report(f"Last sound to the answer on screen, {what}", figure)

    def enrol_one(self):
        """Seconds from the last sound of a 10 s take until the newcomer can be identified."""
        name, trainer = f"Newcomer {len(self.newcomers)}", self.controller.trainer
        source = self.say(self.newcomers.pop(), speed=None)
        self.controller.enrolment.begin([name])
        run_until(lambda: trainer.ready and name in trainer.recognizer.speakers)
        seconds = time.perf_counter() - source.last_block_at
        self.settle()
        return seconds

    def enrolment_times(self, what):
        with stalls(f"enrolling by recording, {what}"):
            seconds = [self.enrol_one() for _ in range(3)]
        report(f"End of an enrolment to ready, {what}", f"{statistics.median(seconds):.2f} s")

    def answering(self):
        self.answer_times("built-in", 7)
        paints = Paints(self.window.page.plots.views["teo"].canvas.viewport())
        self.say(soxr.resample(self.speech(3, 4), RATE, RATE * 0.7))  # nobody's voice, so it listens to the end
        self.timed("", self.controller.toggle_identify)
        report("Live plots, while it analyses", f"{len(paints.times) / np.ptp(paints.times):.0f} frames a second")
        self.timed("Verifying a file, plots drawn", self.controller.identify_file, self.clip, self.people[0].name)
        self.timed("Identifying a file, plots drawn", self.controller.identify_file, self.clip)
        self.enrolment_times("default")

    def pages(self):
        commands = self.window.commands
        for page in reversed(LISTED):
            with stalls(f"opening {page}"):
                self.window.show_page(page)
                run_for(0.06)
        self.settle()
        for what, act, back in (
            ("opening Settings", commands.show_settings, lambda: commands.settings.close()),
            ("opening the recipe editor", commands.edit_recipe, lambda: commands.recipe_editor.close()),
            ("changing the theme", lambda: theme().use("Dark"), lambda: theme().use("Light")),
            ("entering projector mode", commands.projector.trigger, commands.projector.trigger),
        ):
            with stalls(what):
                self.timed("", act)
            self.timed("", back)

    def cpu(self, what, seconds):
        run_for(1)
        before = time.process_time()
        run_for(seconds)
        report(f"CPU, {what}", f"{100 * (time.process_time() - before) / seconds:.1f}% of a core")

    def listening(self):
        self.cpu("idle", 2)
        talk = np.concatenate([self.speech(person, 3) for person in (1, 30, 70)])
        silence = np.random.default_rng(0).normal(0, 3e-4, len(talk)).astype(np.float32)
        for what, samples, page, seconds in (
            ("in silence", silence, "Listen", 4),
            ("to speech", talk, "Listen", 5),
            ("to speech, no plots", talk, "Speakers", 5),
        ):
            self.say(samples)
            self.controller.toggle_listen()
            self.window.show_page(page)
            self.cpu(f"Listen {what}", seconds)
            self.timed("", self.controller.cancel)
        soundfile.write(meeting := self.folder / "meeting.wav", np.tile(talk, 4), RATE)
        with stalls("listening to a file"):
            self.timed("Listening to a file of 36 s", self.controller.toggle_listen, meeting)

    def presets(self):
        self.window.show_page("Identify")
        with stalls("training each preset"):
            for name, recipe in list(PRESETS.items())[1:]:
                first = self.timed("", self.controller.trainer.set_recipe, recipe)
                report(f"End of an enrolment to ready; first use, {name}", f"{self.enrol_one():.2f} s; {first:.1f} s")
        self.timed("", self.controller.trainer.set_recipe, PRESETS["default"])

    def plots(self):
        """Run after `presets`, or the times include training them."""
        with stalls("drawing Explore's tabs"):
            explore = self.window.show_page("Explore")
            for name in TABS:
                self.timed(f"Explore: {name}", explore.show_tab, name)
        topics, seconds = self.window.show_page("Insides").topics, {}
        with stalls("drawing the Insides"):
            for item in map(topics.item, reversed(range(topics.count()))):
                if item.flags():
                    seconds[item.text()] = self.timed("", topics.setCurrentItem, item)
        slowest = max(seconds, key=seconds.get)
        figure = f"{statistics.median(seconds.values()):.2f} s (worst {seconds[slowest]:.2f}: {slowest})"
        report(f"Each of the {len(seconds)} Insides", figure)

    def lab(self):
        page = self.window.show_page("Lab")
        self.timed("", page.form.speech.use_folder, self.people[0].parent)
        page.form.speakers.setValue(LAB_SPEAKERS)
        with stalls("running the Lab"):
            self.timed(f"The Lab: default and nfvq on {LAB_SPEAKERS} speakers", page.run)
            self.timed("The Lab: saving the report", page.view.save_report, self.folder / "report.html")

    def files(self):
        roster, bars = self.controller.roster, self.window.show_page("Identify").plots.views["bars"]
        self.timed("", self.controller.identify_file, self.clip)
        with stalls("saving plots"):
            for form in ("png", "svg", "csv"):
                self.timed(f"Saving a plot as {form.upper()}", bars.save, self.folder / f"bars.{form}", form)
        with stalls("exporting and importing"):
            self.timed("Exporting 100 speakers", roster.export, exported := self.folder / "exported.spkgui")
            self.timed("", roster.open, self.folder / "imported.spkgui")
            self.timed("Importing 100 speakers, until they are learned", roster.merge, exported)
        self.timed("", roster.open, self.library)

    def crowd(self):
        """Each voice is enrolled under ten names, which saves learning it ten times."""
        (path := self.folder / "thousand.spkgui").write_bytes(self.library.read_bytes())
        with Library(path) as library:
            takes = {person.name: library.voices()[person.name][0].load() for person in self.people}
            library.add_all({f"{name} {copy}": [take] for name, take in takes.items() for copy in range(9)})
        with stalls("opening 1,000 speakers"):
            self.timed("", self.controller.roster.open, path)
        self.answer_times("1,000 speakers", 3)
        with stalls("listing and scrolling through 1,000 speakers"):
            names = self.window.show_page("Speakers").list
            for row in range(0, 1000, 20):
                run_for(0.016)
                names.setCurrentIndex(names.model().index(row))
        self.timed("", self.controller.roster.open, self.library)

    def network(self):
        if self.model:
            with stalls("switching to the network"):
                self.timed("Switching 100 to the network", self.controller.voice_model.use, self.model.resolve())
            self.answer_times("with the network", 5)
            self.enrolment_times("default with the network")
            self.launches(3, "with the network")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=PARTS, help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--model", type=Path, help="a pretrained network, for the last part")
    options, started = parser.parse_args(), time.perf_counter()
    app = QApplication([])
    report("Qt platform", app.platformName())
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SPKGUI_HOME"] = folder
        bench = Bench(Path(folder), options.model)
        for part in ["enrolling", *options.parts]:
            getattr(bench, part)()
        bench.window.close()
    report("The whole benchmark", f"{time.perf_counter() - started:.0f} s")


if __name__ == "__main__":
    main()
