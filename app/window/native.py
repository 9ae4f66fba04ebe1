"""Opens pyglet's window, at the right size on each platform, or says why it cannot."""

import sys
from typing import Any

import pyglet

from kinelab.app.render.graphics import Graphics, graphics_advice
from kinelab.physics import KinelabError

_INSTEAD = "`kinelab shot` and `kinelab run` need no display"


def first_size(points: tuple[int, int], screen: Any) -> tuple[int, int]:
    """In the units of the screen, which are points on a Mac and pixels elsewhere."""
    ratio = 1 if sys.platform == "darwin" else screen.get_scale()
    return min(round(points[0] * ratio), screen.width), min(round(points[1] * ratio), screen.height)


def open_window(points: tuple[int, int]) -> tuple[Any, Graphics]:
    pyglet.options["shadow_window"] = pyglet.options["debug_gl"] = False
    pyglet.options["dpi_scaling"] = "platform"  # with "real", a window's scale is 1 on any screen
    try:
        screen = pyglet.display.get_display().get_default_screen()
    except Exception as error:  # each platform has errors of its own
        absent = type(error).__name__ == "NoSuchDisplayException"  # its module loads only where X11 is
        cause = "there is no display" if absent else f"{error}; {graphics_advice()}"
        raise KinelabError(f"cannot open a window: {cause}. {_INSTEAD}") from None
    native = None
    try:
        native = _plain_window(first_size(points, screen))
        return native, Graphics.in_window()  # on Windows, pyglet takes an older OpenGL without a word
    except Exception as error:
        if native:
            native.close()
        raise KinelabError(
            f"cannot open a window with OpenGL 3.3 ({error}); {graphics_advice()}. "
            "`kinelab run` needs no graphics"
        ) from None


def _plain_window(size: tuple[int, int]) -> Any:
    """pyglet's own shader, matrices, viewport and drawing are never used."""
    from pyglet import gl, window

    def changed(self: Any, *_: object) -> None:
        self.dispatch_event("on_expose")

    overrides = {
        "_create_projection": lambda self: None,
        "_on_internal_resize": changed,
        "_on_internal_scale": changed,
        "draw": lambda self, seconds: None,  # or a stale frame is shown while the window is dragged
    }
    config = gl.Config(
        major_version=3, minor_version=3, forward_compatible=True, double_buffer=True, depth_size=24
    )
    plain = type("Window", (window.Window,), overrides)
    native = plain(*size, "Kinelab", resizable=True, config=config, file_drops=True)
    # As pyglet's loop has it: a message that is queued never reaches Windows's title bar.
    native._enable_event_queue = False
    return native
