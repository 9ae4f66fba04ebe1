"""An OpenGL context, with its shader programs and the canvases that it draws on."""

import math
import re
import sys
from collections.abc import Iterable
from importlib import resources
from typing import Any, TypeAlias

import moderngl
import numpy as np
from PIL import Image

from kinelab.physics.errors import KinelabError

Rect: TypeAlias = tuple[int, int, int, int]  # x, y, width and height in pixels, from the bottom left

_SUN_AZIMUTH, _SUN_ELEVATION = math.radians(-88), math.radians(47)
SUN = np.array([math.cos(_SUN_AZIMUTH), math.sin(_SUN_AZIMUTH), math.tan(_SUN_ELEVATION)])
SUN /= np.linalg.norm(SUN)


def graphics_advice() -> str:
    """What to do where OpenGL 3.3 is missing."""
    advice = {
        "win32": "install the graphics driver from the maker of the card. A virtual machine or a remote "
        "desktop may need its 3D acceleration switched on",
        "darwin": "every Mac has it, except in some virtual machines and remote logins",
    }
    return advice.get(
        sys.platform,
        "update the graphics driver or, on Debian or Ubuntu: "
        "sudo apt-get install libegl1 libgl1 libgl1-mesa-dri libxrender1",
    )


def shader_source(name: str, defines: Iterable[str] = ()) -> str:
    """A file of shaders/, whole, as the driver is given it."""
    lines = ["#version 330 core", f"#define SUN_DIRECTION {', '.join(map(str, SUN))}"]
    lines += [*(f"#define {define}" for define in defines), _source("common.glsl"), _source(name)]
    return "\n".join(lines).encode("ascii", "replace").decode()


def _source(name: str) -> str:
    text = (resources.files("kinelab.shaders") / name).read_text("utf-8")
    return re.sub(r"(?m)^#include (\S+)$", lambda found: _source(found[1]), text)


class Program:
    """A shader program that ignores uniforms which its variant does not use."""

    def __init__(self, native: Any) -> None:
        self.native = native
        self._uniforms = {name: native[name] for name in native if isinstance(native[name], moderngl.Uniform)}
        self._held: dict[str, Any] = {}  # a uniform keeps its value, and most never change

    def uses(self, name: str) -> bool:
        return name in self._uniforms

    def set(self, **values: Any) -> None:
        """Matrices are given as numpy has them for row vectors, which is how GLSL stores its columns."""
        for name, value in values.items():
            uniform = self._uniforms.get(name)
            if uniform is None:
                continue
            if isinstance(value, np.ndarray):
                value = value.astype(np.float32).tobytes()
            if name in self._held and self._held[name] == value:
                continue
            self._held[name] = value
            if isinstance(value, bytes):
                uniform.write(value)
            else:
                uniform.value = value


class Graphics:
    def __init__(self, context: Any) -> None:
        self.context = context
        context.gc_mode = "context_gc"  # objects die on any thread, and are released on this one
        self.renderer_name: str = context.info["GL_RENDERER"]
        self._programs: dict[tuple[str, ...], Program] = {}
        self._triangle = context.buffer(np.array([-1, -1, 3, -1, -1, 3], np.float32))
        self._covers: dict[Program, Any] = {}

    @staticmethod
    def in_window() -> "Graphics":
        """The context that a window has made current."""
        return Graphics(moderngl.create_context(require=330))

    @staticmethod
    def headless() -> "Graphics":
        backends: list[dict[str, Any]] = [{"backend": "egl"}, {}] if sys.platform == "linux" else [{}]
        failures = []
        for backend in backends:
            try:
                return Graphics(moderngl.create_context(require=330, standalone=True, **backend))
            except Exception as error:  # glcontext raises nothing more particular
                failures.append(str(error))
        raise KinelabError(
            f"OpenGL 3.3 is not available ({failures[0]}); {graphics_advice()}. "
            "`kinelab run` needs no graphics"
        )

    def program(self, vertex: str, fragment: str, *defines: str) -> Program:
        key = (vertex, fragment, *defines)
        if key not in self._programs:
            vertex_source = shader_source(f"{vertex}.vert.glsl", defines)
            fragment_source = shader_source(f"{fragment}.frag.glsl", defines)
            self._programs[key] = Program(self.context.program(vertex_source, fragment_source))
        return self._programs[key]

    def vertex_array(self, program: Program, buffer: Any, layout: str, indices: Any = None) -> Any:
        """`layout` is like "position:3f normal:3f"; attributes that the program does not use are skipped."""
        formats, names = zip(*(reversed(part.split(":")) for part in layout.split()), strict=True)
        content = [(buffer, " ".join(formats), *names)]
        return self.context.vertex_array(program.native, content, indices, skip_errors=True)

    def cover(self, program: Program, flags: int = moderngl.NOTHING) -> None:
        """Runs a fragment shader over the whole viewport."""
        if program not in self._covers:
            self._covers[program] = self.vertex_array(program, self._triangle, "corner:2f")
        self.context.enable_only(flags)
        self._covers[program].render(moderngl.TRIANGLES, 3)

    def collect(self) -> None:
        self.context.gc()

    def finish(self) -> None:
        self.context.finish()


class Canvas:
    """A picture to draw on. The scene is drawn with depth and multisampling, and the panels without."""

    def __init__(self, graphics: Graphics, size: tuple[int, int], samples: int, window: bool = False) -> None:
        """Without multisampling, a `window` canvas is the window itself: in software a copy takes 6 ms."""
        context = self._context = graphics.context
        self.size, self.samples = size, samples
        self._unresolved = None
        if window and not samples:
            self.flat = self.scene = context.screen
            return
        largest = context.info["GL_MAX_RENDERBUFFER_SIZE"]
        if max(size) > largest:
            raise KinelabError(
                f"this renderer draws pictures up to {largest} pixels a side; ask for a smaller one"
            )
        samples = min(samples, context.max_samples)
        try:
            colour = context.renderbuffer(size)
            self.flat = context.framebuffer(colour)
            many = context.renderbuffer(size, samples=samples) if samples else colour
            self.scene = context.framebuffer(many, context.depth_renderbuffer(size, samples=samples))
            # Copying from a framebuffer that has depth silently copies nothing.
            self._unresolved = context.framebuffer(many) if samples else None
        except moderngl.Error as error:
            raise KinelabError(
                f"no room for a picture of {size[0]}x{size[1]}; ask for a smaller one"
            ) from error

    def resolve(self) -> None:
        self.flat.viewport, self.flat.scissor = (0, 0, *self.size), None
        self.flat.use()
        if self._unresolved:
            self._context.copy_framebuffer(self.flat, self._unresolved)

    def fill(self, rect: Rect, colour: tuple[float, ...]) -> None:
        """A plain rectangle, which in software is far cheaper to clear than to draw."""
        self.flat.clear(*colour, viewport=rect)

    def present(self) -> None:
        """Copies the picture to the window, by hand because moderngl keeps the window's first size."""
        from pyglet import gl

        if self.flat is self._context.screen:
            return
        self.flat.scissor = None
        self.flat.use()
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, 0)
        gl.glBlitFramebuffer(0, 0, *self.size, 0, 0, *self.size, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self.flat.glo)

    def image(self) -> Image.Image:
        return Image.frombytes("RGB", self.size, self.flat.read(components=4), "raw", "RGBX", 0, -1)
