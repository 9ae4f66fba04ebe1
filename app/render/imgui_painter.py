"""Draws ImGui's lists, and keeps its textures as ImGui 1.92's protocol asks."""

import ctypes
from importlib.resources.abc import Traversable
from typing import Any

import moderngl
from imgui_bundle import imgui
from PIL import Image

from kinelab.app.render.graphics import Canvas, Graphics


def _memory(address: int, size: int) -> Any:
    return (ctypes.c_char * size).from_address(address)


class ImGuiPainter:
    """Serves the ImGui context that is current when it is made."""

    def __init__(self, graphics: Graphics) -> None:
        context = self._context = graphics.context
        self._program = graphics.program("imgui", "imgui")
        self._vertices, self._indices = (context.buffer(reserve=1024, dynamic=True) for _ in range(2))
        content = [(self._vertices, "2f 2f 4f1", "position", "atlas_uv", "colour")]
        self._array = context.vertex_array(self._program.native, content, self._indices, imgui.INDEX_SIZE)
        self._textures: dict[int, Any] = {}
        self._pictures: dict[str, int] = {}
        imgui.get_io().backend_flags |= imgui.BackendFlags_.renderer_has_textures
        platform = imgui.get_platform_io()
        platform.renderer_texture_max_width = platform.renderer_texture_max_height = 8192

    def texture_of(self, file: Traversable) -> int:
        """A picture that comes with Kinelab, read when first wanted. 0 if there is none."""
        if file.name not in self._pictures:
            self._pictures[file.name] = self._load(file)
        return self._pictures[file.name]

    def _load(self, file: Traversable) -> int:
        try:
            with file.open("rb") as stream:
                image = Image.open(stream).convert("RGBA")
        except (OSError, ValueError):
            return 0
        texture = self._context.texture(image.size, 4, image.tobytes())
        texture.repeat_x = texture.repeat_y = False
        self._textures[texture.glo] = texture
        return int(texture.glo)

    def paint(self, canvas: Canvas) -> None:
        self._update_textures()
        data, target = imgui.get_draw_data(), canvas.flat
        scale, (width, height) = data.framebuffer_scale.x, canvas.size
        target.use()
        self._context.enable_only(moderngl.BLEND)
        self._context.blend_func = (
            moderngl.SRC_ALPHA,
            moderngl.ONE_MINUS_SRC_ALPHA,
            moderngl.ONE,
            moderngl.ONE_MINUS_SRC_ALPHA,
        )
        self._program.set(display_size=(width / scale, height / scale), atlas=0)
        for commands in data.cmd_lists:
            for buffer, source, size in (
                (self._vertices, commands.vtx_buffer, imgui.VERTEX_SIZE),
                (self._indices, commands.idx_buffer, imgui.INDEX_SIZE),
            ):
                if source.size():
                    buffer.orphan(source.size() * size)
                    buffer.write(_memory(source.data_address(), source.size() * size))
            for command in commands.cmd_buffer:
                clip = command.clip_rect
                left, right = max(round(clip.x * scale), 0), min(round(clip.z * scale), width)
                top, bottom = max(round(clip.y * scale), 0), min(round(clip.w * scale), height)
                if command.elem_count and right > left and bottom > top:
                    target.scissor = (left, height - bottom, right - left, bottom - top)
                    self._textures[command.get_tex_id()].use(0)
                    self._array.render(vertices=command.elem_count, first=command.idx_offset)
        target.scissor = None

    def _update_textures(self) -> None:
        status = imgui.ImTextureStatus
        for wanted in imgui.get_platform_io().textures:
            if wanted.status == status.want_create:
                texture = self._context.texture((wanted.width, wanted.height), 4, wanted.get_pixels_array())
                texture.repeat_x = texture.repeat_y = False
                self._textures[texture.glo] = texture
                wanted.set_tex_id(texture.glo)
                wanted.status = status.ok
            elif wanted.status == status.want_updates:
                self._textures[wanted.tex_id].write(wanted.get_pixels_array())
                wanted.status = status.ok
            elif wanted.status == status.want_destroy and wanted.unused_frames > 0:
                self._textures.pop(wanted.tex_id, None)
                wanted.set_tex_id(0)
                wanted.status = status.destroyed
