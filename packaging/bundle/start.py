"""What the bundle's executables run."""

import ctypes.util
import sys
from pathlib import Path

import stand_ins

from spkgui.__main__ import main

stand_ins.install()

if sys.platform == "linux":
    # sounddevice asks ldconfig for PortAudio, and ldconfig knows nothing of the bundle's copy.
    _find_library = ctypes.util.find_library
    _portaudio = str(Path(sys._MEIPASS, "libportaudio.so.2"))
    ctypes.util.find_library = lambda name: _portaudio if name == "portaudio" else _find_library(name)

sys.exit(main())
