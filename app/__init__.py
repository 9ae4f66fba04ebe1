"""The command line, the window and everything that draws. Each name here is imported at its first use."""

import importlib

TYPE_CHECKING = False  # `typing` is slow to import, and until `cli.main` runs, Ctrl-C gives a traceback
if TYPE_CHECKING:
    from kinelab.app.output.export.from_python import export
    from kinelab.app.output.pictures import picture, video
    from kinelab.app.window.from_python import show

__all__ = ["export", "picture", "show", "video"]
_HOMES = {
    "export": "output.export.from_python",
    "picture": "output.pictures",
    "video": "output.pictures",
    "show": "window.from_python",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
