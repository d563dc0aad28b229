"""spkgui as users get it: from a wheel, from a git URL, and as the bundle in the folder that SPKGUI_BUNDLE names.

These download the dependencies, so they run only when named: python3 packaging/launch.py --tests tests/install
"""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from engine.audio.demo import demo_voices
from engine.methods.gmm import Gmm
from engine.methods.svm import Svm
from engine.presets import PRESETS
from engine.recipe import Recipe
from tests.e2e.conftest import require, wait_until
from tests.media import clip, encode, saved_every_way

ROOT = Path(__file__).parents[2]
BUNDLE = os.environ.get("SPKGUI_BUNDLE")
SOPRANO, BASS, ALTO = demo_voices().values()


def run(*command, env=None):
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | (env or {}), timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module", params=["wheel", "git URL", *(["bundle"] if BUNDLE else [])])
def spkgui(request, tmp_path_factory):
    """The installed command, in a new environment outside the checkout."""
    if request.param == "bundle":
        return shutil.which("spkgui", path=ROOT / BUNDLE)
    folder, uv = tmp_path_factory.mktemp("install"), (sys.executable, "-m", "uv")
    source = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        run(*uv, "build", "--wheel", "--out-dir", folder, ROOT)
        (source,) = folder.glob("*.whl")
    run(*uv, "venv", "--python", sys.executable, venv := folder / "venv")
    run(*uv, "pip", "install", "--python", venv, "--constraint", ROOT / "packaging" / "requirements.txt", source)
    return shutil.which("spkgui", path=venv / ("Scripts" if os.name == "nt" else "bin"))


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)


@contextmanager
def window(command, env):
    """Yields a function that presses keys and waits for a title. The window must then quit cleanly."""

    def titled(title):
        assert process.poll() is None
        search = ["xdotool", "search", "--onlyvisible", "--name", title]
        return subprocess.run(search, capture_output=True, text=True, env=os.environ | env).stdout.split()

    def press(*keys, until):
        run("xdotool", "windowfocus", "--sync", titled("spkgui$")[0], "key", "--delay", "200", *keys, env=env)
        wait_until(lambda: titled(until), f"the title {until}")

    with subprocess.Popen(command, env=os.environ | env) as process:
        try:
            wait_until(lambda: titled("spkgui$"), "the window")
            yield press
            run("xdotool", "key", "ctrl+q", env=env)
            assert process.wait(60) == 0
        finally:
            process.terminate()


def test_the_command_line_enrols_and_identifies(spkgui):
    run(spkgui, "enrol", "Soprano", SOPRANO.enrolment)
    run(spkgui, "enrol", "Bass", BASS.enrolment)
    answers = run(spkgui, "identify", "--json", BASS.clips[0], SOPRANO.clips[0]).splitlines()
    assert [json.loads(answer)["name"] for answer in answers] == ["Bass", "Soprano"]


def test_the_window_opens_and_the_demo_works_without_a_connection(spkgui, display, tmp_path):
    require("xdotool", "strace")
    strace = ["strace", "-D", "--seccomp-bpf", "-f", "-e", "trace=socket", "-o", calls := tmp_path / "calls"]
    with window([*strace, spkgui], display) as press:
        press("alt+s", "d", until="^Soprano .synthetic. - spkgui$")
    assert "AF_UNIX" in calls.read_text()  # the screen
    assert "AF_INET" not in calls.read_text()


if BUNDLE:  # tests/e2e and tests/cli show these for the source, but trimming could break them

    @pytest.mark.parametrize("spkgui", ["bundle"], indirect=True)
    def test_the_bundle_hears_a_microphone(spkgui, display, virtual_mic):
        run(spkgui, "enrol", "Soprano", SOPRANO.enrolment)
        run(spkgui, "enrol", "Bass", BASS.clips[0], BASS.clips[1])
        with window([spkgui], display | virtual_mic.env) as press:
            virtual_mic.start(BASS.enrolment)
            press("ctrl+i", until="^Bass - spkgui$")

    @pytest.mark.parametrize("spkgui", ["bundle"], indirect=True)
    def test_the_bundle_reads_every_kind_of_file(spkgui, tmp_path):
        (folder := tmp_path / "clips").mkdir()
        files = list(saved_every_way(folder, clip(1)))
        for video in ("libx264", "libx265", "libvpx", "libvpx-vp9", "libsvtav1"):
            files.append(encode(folder / video, clip(1), "matroska", "aac", video=video))
        run(spkgui, "enrol", "Soprano", SOPRANO.enrolment)
        run(spkgui, "enrol", "Bass", BASS.enrolment)
        answers = run(spkgui, "identify", "--json", "--closed-set", folder).splitlines()
        assert [json.loads(answer)["name"] for answer in answers] == ["Bass"] * len(files)

    @pytest.mark.parametrize("spkgui", ["bundle"], indirect=True)
    def test_the_bundles_lab_gives_the_sources_results_for_every_preset_and_library(spkgui, tmp_path):
        def tables(*command):
            rows = map(json.loads, run(*command, "evaluate", BASS.enrolment.parents[1], *options).splitlines())
            return [row for row in rows if row["table"] != "speed"]

        # The SVM needs SciPy's optimiser, the GMM scikit-learn, and three lengths the t-tests.
        options = [f"--recipe={name}" for name in PRESETS]
        options += ["--test-seconds=0.5,1,2", "--conditions=noise:5", "--workers=2", "--json"]
        for model in (Svm(), Gmm()):
            Recipe(name := type(model).__name__, (replace(PRESETS["nfvq"].branches[0], model=model),)).save(Path(name))
            options.append(f"--recipe={name}")
        from_source = tables(sys.executable, "-m", "spkgui")
        options.append("--report=report.html")
        assert tables(spkgui) == from_source
        assert "<svg" in (tmp_path / "report.html").read_text("utf-8")
