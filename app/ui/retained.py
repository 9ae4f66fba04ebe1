"""Parts of the panels that are copied from an earlier frame while a run plays, to save laying them out.

A part is drawn afresh whenever it could be in use: under the pointer, after any key, click or edit, with a
menu open, and in every picture and paused frame. Otherwise it lasts until its key changes, or a short while.
"""

import ctypes
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from imgui_bundle import imgui

from kinelab.app.frames.painter import Box
from kinelab.app.ui.context import UiContext
from kinelab.physics.core.clock import TICKS_PER_SECOND

_LIFE = 0.5  # s, after which even a change that no key tells of is on the screen
FIGURES_LIFE = 0.1  # s for figures that follow the run, which nobody could read any faster
_FILM_RATE = 24.0  # frames a second
_FRAMES_AFTER_INPUT = 3  # ImGui sizes some things from the frames before
_INDEX = np.dtype(f"i{imgui.INDEX_SIZE}")
_MOVE = imgui.internal.InputEventType.mouse_pos


class _Copy(NamedTuple):
    key: object
    until: float
    first_vertex: int
    vertices: bytes
    stretches: list[tuple[imgui.ImVec2, imgui.ImVec2, bytes]]  # a clip's corners, and the indices under it
    landmarks: dict[str, Box]
    cursor: imgui.ImVec2
    extent: imgui.ImVec2


class _Parts:
    def __init__(self) -> None:
        self.copies: dict[str, _Copy] = {}
        self.in_use: set[str] = set()
        self.state: object = None
        self.quiet_frames, self.now = 0, 0.0


def begin_frame(ui: UiContext, scale: float, in_real_time: bool) -> None:
    """Forgets every part, unless nothing has happened but the passing of time."""
    lab, parts, context = ui.lab, ui.kept(_Parts), imgui.get_current_context()
    atlas = imgui.get_io().fonts.tex_data.unique_id  # a new one moves every glyph
    revisions = [made and made.revision for made in (lab.snapshot, lab.forecast)]
    study = lab.snapshot and id(lab.study)
    state = (revisions, study, id(lab.pins), lab.scene, lab.tasks.finished, lab.speed, scale, atlas)
    busy = ui.dialog or ui.sought or ui.typing or lab.opening or len(context.open_popup_stack)
    touched = any(event.type != _MOVE for event in context.input_events_trail)
    quiet = in_real_time and lab.playing and state == parts.state and not busy and not touched
    parts.quiet_frames = parts.quiet_frames + 1 if quiet else 0
    parts.state, parts.now = state, imgui.get_time()
    if not quiet:
        parts.copies.clear()


def untouched(ui: UiContext) -> bool:
    """Whether a run has been playing by itself for the last few frames."""
    return ui.kept(_Parts).quiet_frames >= _FRAMES_AFTER_INPUT


def playhead_step(ui: UiContext, points_a_second: float) -> int:
    """A key that changes as a playhead crosses each pixel, though no more often than a film's frames."""
    pixels = points_a_second * imgui.get_io().display_framebuffer_scale.x
    return int(min(pixels, _FILM_RATE / ui.lab.speed) * ui.lab.tick / TICKS_PER_SECOND)


def retained(
    ui: UiContext,
    name: str,
    draw: Callable[[UiContext], object],
    key: object = None,
    *,
    box: Box | None = None,
    life: float = _LIFE,
) -> None:
    """Calls `draw`, or repeats what it last drew. `box` holds its controls, if the whole window does not."""
    parts, window = ui.kept(_Parts), imgui.internal.get_current_window()
    corner, size, mouse = window.pos, window.size, imgui.get_mouse_pos()
    x, y, width, height = box = box or Box(corner.x, corner.y, size.x, size.y)
    pointed = x <= mouse.x <= x + width and y <= mouse.y <= y + height
    if pointed or (name in parts.in_use and imgui.is_any_item_active()):  # a drag may leave its box
        parts.in_use.add(name)
        parts.copies.pop(name, None)
        draw(ui)
        return
    parts.in_use.discard(name)
    key, copy = (key, box, imgui.get_cursor_screen_pos().y, window.scrollbar_y), parts.copies.get(name)
    if copy and copy.key == key and parts.now < copy.until:
        _paste(copy, window)
        ui.landmarks |= copy.landmarks
    elif not untouched(ui):
        draw(ui)
    elif copy := _record(ui, draw, window, key, parts.now + life):
        parts.copies[name] = copy


def _record(
    ui: UiContext, draw: Callable[[UiContext], object], window: Any, key: object, until: float
) -> _Copy | None:
    """None for a part that opened a window of its own, or drew with any texture but the fonts'."""
    lines, context = window.draw_list, imgui.get_current_context()
    first_vertex, first_index = len(lines.vtx_buffer), len(lines.idx_buffer)
    first_command, windows, marked = (
        len(lines.cmd_buffer) - 1,
        context.windows_active_count,
        len(ui.landmarks),
    )
    draw(ui)
    commands = [lines.cmd_buffer[at] for at in range(max(first_command - 1, 0), len(lines.cmd_buffer))]
    if context.windows_active_count != windows or any(c.tex_ref._tex_data is None for c in commands):
        return None
    indices, stretches = _tail(lines.idx_buffer, first_index, imgui.INDEX_SIZE), []
    for command in commands:
        start, clip = (command.idx_offset - first_index) * imgui.INDEX_SIZE, command.clip_rect
        if own := indices[max(start, 0) : max(start + command.elem_count * imgui.INDEX_SIZE, 0)]:
            stretches.append((imgui.ImVec2(clip.x, clip.y), imgui.ImVec2(clip.z, clip.w), own))
    vertices = _tail(lines.vtx_buffer, first_vertex, imgui.VERTEX_SIZE)
    cursor, extent = (imgui.ImVec2(at.x, at.y) for at in (window.dc.cursor_pos, window.dc.cursor_max_pos))
    landmarks = dict(list(ui.landmarks.items())[marked:])
    return _Copy(key, until, first_vertex, vertices, stretches, landmarks, cursor, extent)


def _tail(buffer: Any, first: int, size: int) -> bytes:
    count = len(buffer) - first
    return ctypes.string_at(buffer.data_address() + first * size, count * size) if count else b""


def _paste(copy: _Copy, window: Any) -> None:
    lines = window.draw_list
    first, count = len(lines.vtx_buffer), len(copy.vertices) // imgui.VERTEX_SIZE
    if count:
        lines.prim_reserve(0, count)
        address = lines.vtx_buffer.data_address() + first * imgui.VERTEX_SIZE
        ctypes.memmove(address, copy.vertices, len(copy.vertices))
        lines._vtx_current_idx += count
    for low, high, indices in copy.stretches:
        if first != copy.first_vertex:
            indices = (np.frombuffer(indices, _INDEX) + (first - copy.first_vertex)).tobytes()
        lines.push_clip_rect(low, high)
        start = len(lines.idx_buffer) * imgui.INDEX_SIZE
        lines.prim_reserve(len(indices) // imgui.INDEX_SIZE, 0)
        ctypes.memmove(lines.idx_buffer.data_address() + start, indices, len(indices))
        lines.prim_reserve(0, 0)  # moves ImGui's own write pointers to the end
        lines.pop_clip_rect()
    window.dc.cursor_pos, window.dc.cursor_max_pos = copy.cursor, copy.extent
