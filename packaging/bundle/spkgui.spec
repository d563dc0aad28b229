# PyInstaller's description of the bundle. build.py runs it.

import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from spkgui import __version__

sys.path.insert(0, SPECPATH)
import notices
from stand_ins import NEVER_CALLED

UNUSED_MODULES = [
    *("tkinter", "setuptools", "pkg_resources", "pytest", "pygments", "rich", "hf_xet", "fsspec", "readline"),
    *("PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtUiTools", "PySide6.QtDBus", "PySide6.QtPrintSupport"),
    *("PIL._avif", "PIL._webp", "PIL._imagingft", "PIL._imagingcms", "PIL._imagingtk", "PIL.ImageQt"),
    *("scipy.io", "scipy.signal", "pyqtgraph.examples", "pyqtgraph.opengl", "pyqtgraph.flowchart"),
    *("pydoc_data", "distutils", "huggingface_hub.inference", "matplotlib._qhull", "matplotlib._tri"),
    *(f"sklearn.{name}" for name in ("_loss", "datasets", "linear_model", "model_selection", "svm")),
]
UNUSED_FILES = re.compile(
    r"""Qt/translations/ | PySide6/translations/ | opengl32sw
    | plugins/(egldevice|generic|network|tls|xcbglintegrations|wayland-graphics)
    | q(eglfs|linuxfb|minimal|vkkhrdisplay|vnc|gtk3) | imageformats/(?!(lib)?qsvg)
    | Qt6?(Network|EglFS|EglFs|Qml|Quick|Pdf|VirtualKeyboard)
    | libonnxruntime\.(so|\d) | sklearn/(datasets/|.*\.(pyx|pxd|pxi|tp|h|c|cpp|build)$) | pyqtgraph/icons/peegee/
    | mpl-data/(sample_data|images|fonts/(afm|pdfcorefonts|ttf/(?!DejaVuSans\.|LastResort|LICENSE)))""",
    re.VERBOSE,
)
# Other libraries of the system come with any desktop, and its own must be used: ALSA's above all, to find its plugins.
NOT_ON_EVERY_DESKTOP = [
    f"lib{name}.so*"
    for name in (
        *("portaudio", "jack", "db-*", "sqlite3", "ssl", "crypto", "ffi", "bz2", "lzma", "xkbcommon", "xkbcommon-x11"),
        *(f"xcb-{part}" for part in ("cursor", "icccm", "image", "keysyms", "render-util", "shape", "util", "xkb")),
    )
]

found = Analysis(
    ["start.py"],
    datas=collect_data_files("resources"),
    hiddenimports=[*collect_submodules("spkgui"), "matplotlib.backends.backend_svg"],  # imported by name
    excludes=[*UNUSED_MODULES, *NEVER_CALLED],
    hooksconfig={"matplotlib": {"backends": "SVG"}},
)
if sys.platform == "linux":
    found.exclude_system_libraries(NOT_ON_EVERY_DESKTOP)
binaries, datas = (
    [entry for entry in entries if not any(UNUSED_FILES.search(Path(path).as_posix()) for path in entry[:2])]
    for entries in (found.binaries, found.datas)
)
datas.append((notices.NAME, str(notices.write(Path(workpath), [source for _, source, _ in binaries])), "DATA"))

icon = str(Path(workpath).parent / "spkgui.png")
modules = PYZ(found.pure)


def executable(name, console):
    options = {"exclude_binaries": True, "upx": False, "icon": None if sys.platform == "linux" else icon}
    return EXE(modules, found.scripts, name=name, console=console, **options)


executables = [executable("spkgui", console=sys.platform != "darwin")]
if sys.platform == "win32":
    executables.append(executable("spkgui-window", console=False))
folder = COLLECT(*executables, binaries, datas, name="spkgui", upx=False)

if sys.platform == "darwin":
    reason = "spkgui listens to voices to tell who is speaking. The sound never leaves this Mac."
    BUNDLE(
        folder,
        name="spkgui.app",
        icon=icon,
        version=__version__,
        info_plist={"NSMicrophoneUsageDescription": reason, "NSHighResolutionCapable": True},
    )
