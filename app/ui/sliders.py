"""The control for a parameter, made from its declaration: slider, unit, tooltip, reset and typed entry."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.ui import pointing, widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.theme import packed
from kinelab.app.wording.labels import label_for, spoken_unit
from kinelab.physics.rounding import significant
from kinelab.physics.spec.params import AXES, Choice, Flag, Integer, Number, Param, Vector

_KNOB = 6.0  # its radius
_LINE = 17.0


class Moved(NamedTuple):
    value: Any
    continuing: bool = False  # part of a drag that has already moved it


class _Drag:
    moved = False


class _Typed:
    text = ""
    focused = False
    window = 0  # both panels may show one slider


def parameter(
    ui: UiContext, param: Param, value: Any, usual: Any, titles: widgets.Titles = None
) -> Moved | None:
    """`usual` is the value that the reset button brings back."""
    imgui.push_id(param.name)
    moved = None
    if isinstance(param, Number):
        moved = _numbers(ui, param, value, usual)
    elif isinstance(param, Choice):
        widgets.row_label(label_for(param.name), 132)
        chosen = widgets.choice(ui, param.name, value, param.options, 132, titles)
        _explain(param, usual)
        moved = Moved(chosen) if chosen != value else None
    elif isinstance(param, Flag):
        label = label_for(param.name)
        if param.momentary:
            moved = Moved(True) if imgui.button(label, (-1, 0)) else None
        else:
            changed, ticked = imgui.checkbox(label, value)
            moved = Moved(ticked) if changed else None
        ui.mark(param.name)
        _explain(param, usual)
    imgui.pop_id()
    if ui.sought:
        pointing.mark_control(ui, param.name)
    return moved


def _explain(param: Param, usual: Any) -> None:
    if imgui.is_item_hovered(imgui.HoveredFlags_.for_tooltip) and not imgui.is_item_active():
        lines = [param.help, "" if param.live else "A starting value: a change simulates the run again."]
        if isinstance(param, Number):
            unlimited = param.limits[0] <= -1e15 and param.limits[1] >= 1e15
            allowed = "another" if unlimited else widgets.with_unit(param.allowed(), param.unit)
            lines.append(
                f"\nClick the value to type {allowed}. Right-click resets it to {param.text(usual)}."
            )
        if param.group:  # as every scene's parameter has, and no panel's own figure
            lines.append(f"In files and scripts: {param.name}")
        widgets.tooltip("\n".join(filter(None, lines)).strip())


def _numbers(ui: UiContext, param: Number, value: Any, usual: Any) -> Moved | None:
    draw, theme = imgui.get_window_draw_list(), ui.theme
    corner, width = imgui.get_cursor_screen_pos(), max(imgui.get_content_region_avail().x, 120)
    x, y, label = corner.x, corner.y, label_for(param.name)
    height = _LINE + (3 * _LINE if isinstance(param, Vector) else 14)
    moved = None
    if imgui.is_rect_visible((width, height)):
        label_width = imgui.calc_text_size(label).x
        draw.add_text((x, y), packed(theme.text), label)
        imgui.dummy((label_width, _LINE))
        _explain(param, usual)
        if value != usual:
            imgui.set_cursor_screen_pos((x + label_width + 2, y))
            moved = Moved(usual) if imgui.invisible_button("reset", (20, _LINE)) else None
            ui.mark(f"{param.name}:reset")
            tint = packed(theme.text if imgui.is_item_hovered() else theme.dim)
            draw.add_text(
                ui.fonts.regular, SMALL, (x + label_width + 6, y + 1), tint, icons.ICON_FA_ROTATE_LEFT
            )
            widgets.tip(f"Reset to {widgets.with_unit(param.text(usual), param.unit)}")
        if isinstance(param, Vector):
            moved = _vector(ui, param, value, usual, x, y + _LINE, width) or moved
        else:
            moved = _entry(ui, param, param.name, value, param.check, x + width, y) or moved
            moved = _track(ui, param, param.name, value, usual, x, y + _LINE, width) or moved
            _explain(param, usual)
    imgui.set_cursor_screen_pos((x, y))
    imgui.dummy((width, height))
    return moved


def _vector(
    ui: UiContext, param: Vector, value: Any, usual: Any, x: float, y: float, width: float
) -> Moved | None:
    result = None
    for index, axis in enumerate(AXES):

        def whole(part: object, index: int = index) -> Any:
            return param.check((*value[:index], part, *value[index + 1 :]))

        name, top = f"{param.name}.{axis}", y + index * _LINE
        imgui.get_window_draw_list().add_text((x + 2, top), packed(ui.theme.dim), axis)
        result = _entry(ui, param, name, value[index], whole, x + width, top) or result
        if moved := _track(ui, param, name, value[index], usual[index], x + 16, top + 1, width - 96):
            result = Moved(whole(moved.value), moved.continuing)
        _explain(param, usual)
    return result


def _entry(
    ui: UiContext, param: Number, name: str, value: float, check: Callable[[str], Any], right: float, y: float
) -> Moved | None:
    """The value, which a click turns into a field. Enter or a click elsewhere accepts; Escape does not."""
    if ui.typing != name or not typing_here(ui):
        text = widgets.with_unit(widgets.figure(value), param.unit)
        width = imgui.calc_text_size(text).x
        imgui.set_cursor_screen_pos((right - max(width, 36), y))
        if imgui.invisible_button(f"{name}:value", (max(width, 36), _LINE)):
            start_typing(ui, name, value)
        ui.mark(f"{name}:value")
        if imgui.is_item_hovered():
            imgui.set_mouse_cursor(imgui.MouseCursor_.text_input)
        imgui.get_window_draw_list().add_text((right - width, y), packed(ui.theme.accent), text)
        return None
    entered = typed_text(ui, name, right - 78, y, 78)
    if entered not in (None, f"{value:.10g}"):
        with ui.reporting():
            return Moved(
                check(str(entered).strip().removesuffix(param.unit).removesuffix(spoken_unit(param.unit)))
            )
    return None


def start_typing(ui: UiContext, name: str, value: float) -> None:
    typed = ui.kept(_Typed)
    ui.typing, typed.text, typed.focused = name, f"{value:.10g}", False
    typed.window = imgui.internal.get_current_window().id_
    ui.mark("typing")


def typing_here(ui: UiContext) -> bool:
    return ui.kept(_Typed).window == imgui.internal.get_current_window().id_


def typed_text(ui: UiContext, name: str, x: float, y: float, width: float) -> str | None:
    """Draws the field that is being typed in, and gives its text once that is accepted."""
    typed = ui.kept(_Typed)
    imgui.set_cursor_screen_pos((x, y - 1))
    imgui.set_next_item_width(width)
    if not typed.focused:
        imgui.set_keyboard_focus_here()
    imgui.push_style_var(imgui.StyleVar_.frame_padding, imgui.ImVec2(4, 1))
    typed.text = imgui.input_text(f"##{name}", typed.text, imgui.InputTextFlags_.auto_select_all)[1]
    imgui.pop_style_var()
    ui.mark("typing")
    if imgui.is_item_active():
        typed.focused = True
    elif typed.focused:
        ui.typing = ""
        return None if imgui.is_key_pressed(imgui.Key.escape) else typed.text
    return None


def _track(
    ui: UiContext, param: Number, name: str, value: float, usual: float, x: float, y: float, width: float
) -> Moved | None:
    draw, theme, drag = imgui.get_window_draw_list(), ui.theme, ui.kept(_Drag)
    left, length, middle = x + _KNOB, width - 2 * _KNOB, y + 7
    imgui.set_cursor_screen_pos((x, y))
    imgui.invisible_button(name, (width, 15))
    ui.mark(name)
    moved, active = None, imgui.is_item_active()
    if imgui.is_item_activated():
        drag.moved = False
    if active:
        wanted = _value_at(param, (imgui.get_io().mouse_pos.x - left) / length)
        if wanted != value and (not drag.moved or imgui.get_io().mouse_delta.x):
            moved, value, drag.moved = Moved(wanted, drag.moved), wanted, True
    elif imgui.is_item_clicked(imgui.MouseButton_.right) and value != usual:
        moved = Moved(usual)
    knob, origin = left + length * share_of(param, value), left + length * share_of(param, 0.0)
    draw.add_rect_filled((x, middle - 2), (x + width, middle + 2), packed(theme.frame), 2)
    ends = sorted((x if origin == left else origin, knob))
    draw.add_rect_filled((ends[0], middle - 2), (ends[1], middle + 2), packed(theme.accent, 0.75), 2)
    lit = active or imgui.is_item_hovered()
    draw.add_circle_filled((knob, middle), _KNOB + lit, packed(theme.accent if lit else theme.text), 16)
    return moved


def share_of(param: Number, value: float) -> float:
    low, high = param.slider
    value = min(max(value, low), high)
    return math.log(value / low) / math.log(high / low) if param.log else (value - low) / (high - low)


def _value_at(param: Number, share: float) -> float:
    """Rounded to a figure that one would type, about as fine as a pixel of the track."""
    (low, high), share = param.slider, min(max(share, 0.0), 1.0)
    if param.log:
        value = significant(low * (high / low) ** share, 3)
    else:
        value = round(low + share * (high - low), -math.floor(math.log10((high - low) / 100))) + 0.0
        value = 0.0 if abs(value) < (high - low) / 150 else value
    value = min(max(value, low), high)
    return round(value) if isinstance(param, Integer) else float(value)
