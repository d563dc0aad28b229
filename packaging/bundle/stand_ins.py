"""Modules that our libraries import but that spkgui never calls. The bundle leaves them out, and these stand in."""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

NEVER_CALLED = (
    *("PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets"),  # pyqtgraph draws without OpenGL
    *("sklearn.cluster", "sklearn.metrics", "sklearn.preprocessing", "sklearn.utils.sparsefuncs_fast"),
    *("scipy.fft", "scipy.ndimage", "scipy.spatial", "scipy.interpolate._interpnd"),
    *("scipy.integrate._odepack", "scipy.integrate._vode", "scipy.linalg._decomp_interpolative"),
    *("scipy.optimize._highspy", "scipy.optimize._slsqplib", "scipy.sparse.linalg._propack"),
    *("scipy.sparse.csgraph", "scipy.sparse._sparsetools", "scipy.sparse._csparsetools"),
)


class _LeftOut(type):
    """Can be imported, subclassed and looked into, as modules do while they load, but not called."""

    def __getattr__(cls, name: str) -> type:
        return _member(cls.__name__, name)

    def __call__(cls, *arguments: object, **options: object) -> None:
        raise ImportError(f"{cls.__name__} was left out of this bundle: see packaging/bundle/stand_ins.py")


def _member(owner: str, name: str) -> type:
    if name.startswith("__"):
        raise AttributeError(name)
    return _LeftOut(f"{owner}.{name}", (), {})


class _Importer:
    def find_spec(self, name: str, *others: object) -> ModuleSpec | None:
        left_out = any(f"{name}.".startswith(f"{package}.") for package in NEVER_CALLED)
        return ModuleSpec(name, self, is_package=True) if left_out else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        module.__getattr__ = lambda name: _member(module.__name__, name)


def install() -> None:
    sys.meta_path.insert(0, _Importer())
