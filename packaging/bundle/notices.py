"""The licences of what a bundle holds, in one text file."""

import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

NAME = "THIRD-PARTY-NOTICES.txt"
HERE = Path(__file__).parent
OPENING = """spkgui's own code is under the MIT licence. This bundle also holds the programs listed below.

PyAV's build of FFmpeg links to x264 and x265, which are under the GNU GPL, version 2 or later. The bundle as a whole
may therefore be passed on only under the GNU GPL, version 3, with the source code of its parts. The parts are
unmodified, but for the removal of unused files, symbols and tables; on Linux, empty libraries take the place of those
that are never called. Their sources:

  FFmpeg and its codecs   https://github.com/PyAV-Org/pyav-ffmpeg
  Qt and PySide6          https://download.qt.io/official_releases/ (used under the GNU LGPL, version 3)
  Python packages         the source distribution of the version named below
  System libraries        the source package of the version named below

Qt and the other shared libraries are separate files, which you may replace with your own builds."""


def _text(path: Path) -> str:
    return path.read_text("utf-8", "replace")


def _python_packages() -> Iterator[tuple[str, str]]:
    for pin in map(Requirement, _text(HERE.parent / "requirements-bundle.txt").splitlines()):
        if pin.marker is None or pin.marker.evaluate():
            package = metadata.distribution(pin.name)
            files = [
                file
                for file in package.files or []
                if file.name.upper().startswith(("LICENSE", "LICENCE", "COPYING", "NOTICE", "THIRDPARTY"))
            ]
            terms = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
            texts = [_text(Path(file.locate())) for file in files]
            yield f"{package.name} {package.version}", "\n\n".join(texts) or f"Licence: {terms}"


def _debian_packages(libraries: list[str]) -> Iterator[tuple[str, str]]:
    def ask(*arguments: str) -> str:
        return subprocess.run(["dpkg-query", *arguments], capture_output=True, text=True).stdout

    patterns = [f"*/{Path(path).name}" for path in libraries if path.startswith(("/lib", "/usr/lib"))]
    for name in sorted({line.split(":")[0] for line in ask("--search", *patterns).splitlines()}):
        yield " ".join(ask("--show", name).split()), _text(Path("/usr/share/doc", name, "copyright"))


def write(folder: Path, libraries: list[str]) -> Path:
    """`libraries` are the paths from which the bundle's binaries were taken."""
    python = [Path(home, "LICENSE.txt") for home in (sysconfig.get_path("stdlib"), sys.base_prefix)]
    sections = [
        ("Licences", OPENING),
        ("spkgui", _text(HERE.parents[1] / "LICENSE")),
        (f"Python {sys.version.split()[0]}", _text(next(path for path in python if path.exists()))),
        *_python_packages(),
        *(_debian_packages(libraries) if shutil.which("dpkg-query") else ()),
        *((path.stem, _text(path)) for path in sorted((HERE / "licences").iterdir())),
    ]
    (path := folder / NAME).write_text(
        "\n\n".join(f"{'=' * 79}\n{title}\n\n{text}" for title, text in sections), "utf-8"
    )
    return path
