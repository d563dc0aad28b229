"""Builds the standalone bundle for this platform, as a folder and an archive in dist/.

python -m pip install --no-deps -r packaging/requirements-bundle.txt .
python packaging/bundle/build.py
"""

import platform
import shutil
import sys
from pathlib import Path

import hollow
import notices
import PyInstaller.__main__
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

import resources
from spkgui import __version__

HERE = Path(__file__).parent
BUILD, DIST = HERE.parents[1] / "build", HERE.parents[1] / "dist"
ICON = resources.ICONS / "spkgui.svg"


def draw_icon() -> None:
    """PyInstaller makes Windows' and macOS's icons from a PNG."""
    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(512, 512))
    BUILD.mkdir(exist_ok=True)
    if not reader.read().save(str(BUILD / "spkgui.png")):
        sys.exit(f"Cannot draw {ICON}: {reader.errorString()}")


def finish_for_linux(folder: Path) -> None:
    for file in (ICON, HERE / "spkgui.desktop", HERE / "add-to-menu.sh"):
        shutil.copy(file, folder)
    hollow.shrink(folder / "_internal")


def main() -> None:
    draw_icon()
    PyInstaller.__main__.run(["-y", f"--workpath={BUILD}", f"--distpath={DIST}", str(HERE / "spkgui.spec")])
    folder = DIST / ("spkgui.app" if sys.platform == "darwin" else "spkgui")
    if sys.platform != "darwin":  # the app is signed by now, and has its notices among its resources
        shutil.move(folder / "_internal" / notices.NAME, folder)
    if sys.platform == "linux":
        finish_for_linux(folder)
    name = f"spkgui-{__version__}-{platform.system()}-{platform.machine()}".lower()
    archive = shutil.make_archive(str(DIST / name), "zip" if sys.platform == "win32" else "gztar", DIST, folder.name)
    size = sum(file.lstat().st_size for file in folder.rglob("*") if not file.is_dir())
    print(f"{archive}: {Path(archive).stat().st_size / 1e6:.0f} MB, and {size / 1e6:.0f} MB unpacked")


if __name__ == "__main__":
    main()
