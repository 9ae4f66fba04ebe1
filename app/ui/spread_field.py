"""The ± beside a slider's value. It shows only while the slider is pointed at, until it has a figure."""

from typing import Any

from imgui_bundle import imgui

from kinelab.app.session.spreading import set_spread
from kinelab.app.ui import sliders, widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.theme import packed
from kinelab.physics.rounding import significant
from kinelab.physics.spec.params import AXES, Integer, Number, Vector, number_within
from kinelab.physics.study import LARGEST_FIGURE

_LINE, _FIELD = 17.0, 64.0  # points
_KNOB = 6.0
_HELP = (
    "A standard deviation for this value. The plots then show the band that nine runs in ten stay within.\n"
    "Click to type it. Right-click takes it away."
)


def spread_field(ui: UiContext, param: Number, value: Any) -> None:
    """Drawn over the slider that was the last item. The cursor is left as it was."""
    if not imgui.is_item_visible() or not ui.lab.snapshot:
        return
    corner, end = imgui.get_item_rect_min(), imgui.get_item_rect_max()
    pointed = imgui.is_window_hovered(imgui.HoveredFlags_.allow_when_blocked_by_active_item)
    pointed &= imgui.is_mouse_hovering_rect(corner, end)
    spreads = dict(ui.lab.study.spreads)
    names = [f"{param.name}.{axis}" for axis in AXES] if isinstance(param, Vector) else [param.name]
    if not (pointed or any(name in spreads or ui.typing == f"{name}:±" for name in names)):
        return
    right = end.x
    if not isinstance(param, Vector):
        right -= max(imgui.calc_text_size(widgets.with_unit(widgets.figure(value), param.unit)).x, 36) + 6
        right = min(right, end.x - 84) if ui.typing == param.name else right
    # A vector's rows are full, so its three stand in its heading.
    for name, part in reversed(list(zip(names, value if len(names) > 1 else [value], strict=True))):
        if pointed or name in spreads or ui.typing == f"{name}:±":
            right = _field(ui, param, name, part, spreads.get(name, 0.0), right, corner.y) - 4
        if name in spreads:
            _bracket(ui, param, name, part, spreads[name])
    imgui.set_cursor_screen_pos(corner)
    imgui.dummy((end.x - corner.x, end.y - corner.y))


def begin_spread(ui: UiContext, param: Number, name: str, value: float) -> None:
    """`name` may be that of a vector's component."""
    spread = dict(ui.lab.study.spreads).get(name) or _usual(param, value)
    sliders.start_typing(ui, f"{name}:±", spread)
    set_spread(ui.lab, name, spread)


def _field(
    ui: UiContext, param: Number, name: str, value: float, spread: float, right: float, y: float
) -> float:
    """Gives its left edge."""
    key = f"{name}:±"
    if ui.typing == key and sliders.typing_here(ui):
        _typing(ui, param, name, right - _FIELD, y)
        return right - _FIELD
    text = f"{name.partition('.')[2]}±{widgets.figure(spread, 3) if spread else ''}"
    width = imgui.calc_text_size(text).x + 8
    imgui.set_cursor_screen_pos((right - width, y))
    if imgui.invisible_button(key, (width, _LINE)):
        begin_spread(ui, param, name, value)
    elif spread and imgui.is_item_clicked(imgui.MouseButton_.right):
        set_spread(ui.lab, name, 0.0)
    ui.mark(key)
    widgets.tip(_HELP)
    draw, theme = imgui.get_window_draw_list(), ui.theme
    draw.add_rect_filled((right - width, y), (right, y + _LINE - 1), packed(theme.frame), 4)
    draw.add_text(
        (right - width + 4, y), packed(theme.text if spread or imgui.is_item_hovered() else theme.dim), text
    )
    return right - width


def _typing(ui: UiContext, param: Number, name: str, x: float, y: float) -> None:
    entered = sliders.typed_text(ui, f"{name}:±", x, y, _FIELD)
    if entered is not None:
        with ui.reporting():
            text = entered.strip().removeprefix("±").removesuffix(param.unit) or "0"
            set_spread(ui.lab, name, number_within(f"the ± of {name}", text, (0, LARGEST_FIGURE), param.unit))


def _usual(param: Number, value: float) -> float:
    """A tenth of the value, unless that is small beside its slider."""
    span = param.slider[1] - param.slider[0]
    guess = significant(
        abs(value) / 10 if param.log and value else max(min(abs(value), span) / 10, span / 50), 1
    )
    return float(max(round(guess), 1)) if isinstance(param, Integer) else guess


def _bracket(ui: UiContext, param: Number, name: str, value: float, spread: float) -> None:
    if track := ui.landmarks.get(name):
        ends = (sliders.share_of(param, value + side * spread) for side in (-1, 1))
        low, high = (track.x + _KNOB + (track.width - 2 * _KNOB) * end for end in ends)
        imgui.get_window_draw_list().add_rect_filled(
            (low, track.y + 2), (high, track.y + 12), packed(ui.theme.accent, 0.3), 3
        )
