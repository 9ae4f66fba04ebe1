"""The bottom bar: play, step, restart, the timeline, the way to edit, pins and the speed."""

import math
from bisect import bisect_left

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.session.lab import SPEEDS
from kinelab.app.ui import edit_mode, widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.retained import FIGURES_LIFE, playhead_step, retained
from kinelab.app.ui.theme import packed
from kinelab.app.wording.labels import label_for
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.study import DURATIONS, MOST_PINS

_RIGHT_WIDTH = 246.0 + edit_mode.WIDTH
_LENGTH_WIDTH, _BUTTONS_WIDTH = 70.0, 128.0
_LENGTHS = (2, 5, 10, 20, 30, 60, 120)  # s that a run edited from the start may be given
_SPANS = (20, 30, 60, 120, 300, 600, 1200, 1800, 3600, 7200, 21600, 43200, 86400)  # s of a live timeline
_SHORTEST_LOOP = 0.1  # s
_MARK_GAP = 4  # points between marks, however many there are


class _Scrub:
    span = 0.0  # the timeline's ticks, held still under the pointer
    was_playing = False


def draw_transport(ui: UiContext) -> None:
    retained(ui, "transport", _transport, playhead_step(ui, math.inf), life=FIGURES_LIFE)


def _transport(ui: UiContext) -> None:
    lab, start = ui.lab, imgui.get_cursor_pos()
    assert lab.snapshot
    retained(ui, "buttons", _buttons)
    text, left = widgets.clock_text(lab.tick / TICKS_PER_SECOND), start.x + _BUTTONS_WIDTH
    imgui.set_cursor_pos((left + 66 - imgui.calc_text_size(text).x, start.y))
    imgui.align_text_to_frame_padding()
    imgui.text_unformatted(text)
    imgui.same_line(left + 80)
    right = _RIGHT_WIDTH + (_LENGTH_WIDTH + 10) * lab.tab.from_start
    _timeline(ui, max(imgui.get_content_region_avail().x - right, 40))
    imgui.same_line(0, 10 if lab.tab.from_start else 14)
    retained(ui, "options", _options, lab.snapshot.goal is None)


def _buttons(ui: UiContext) -> None:
    lab = ui.lab
    playing = lab.playing or lab.filmed_at is not None
    for name, icon, help, act in (
        ("restart", icons.ICON_FA_ROTATE_LEFT, "Restart (R)", lab.restart),
        ("back", icons.ICON_FA_BACKWARD_STEP, "One tick back (,)", lambda: lab.physics.step(-1)),
        ("play", icons.ICON_FA_PAUSE if playing else icons.ICON_FA_PLAY, "Play or pause (Space)",
         lambda: lab.play(not playing)),
        ("step", icons.ICON_FA_FORWARD_STEP, "One tick of 10 ms on (.)", lambda: lab.physics.step(1)),
    ):  # fmt: skip
        if widgets.icon_button(ui, name, icon, help, lit=name == "play"):
            act()
        imgui.same_line(0, 2)
    imgui.new_line()


def _options(ui: UiContext) -> None:
    lab = ui.lab
    assert lab.snapshot
    if lab.tab.from_start:
        _length(ui)
        imgui.same_line(0, 14)
    edit_mode.draw_switch(ui)
    imgui.same_line(0, 8)
    pinned = any(pin.is_present for pin in lab.pins)
    help = "Unpin this run (P)" if pinned else f"Pin this run, to compare up to {MOST_PINS} with the next (P)"
    if widgets.icon_button(ui, "pin", f"{icons.ICON_FA_THUMBTACK} Pin", help, lit=pinned):
        lab.toggle_pin()
    imgui.same_line()
    speeds = {f"{speed:g}×": speed for speed in SPEEDS}
    chosen = widgets.choice(ui, "speed", f"{lab.speed:g}×", speeds, 68)
    widgets.tip("Playback speed ([ and ])")
    if speeds.get(chosen, lab.speed) != lab.speed:
        lab.set_speed(speeds[chosen])
    imgui.same_line()
    achieved, theme, playing = lab.snapshot.achieved, ui.theme, lab.playing
    status = "seeking" if lab.snapshot.goal else f"{achieved:.2f}× achieved" if playing else "paused"
    status = "" if lab.filmed_at else status
    imgui.push_font(None, SMALL)
    imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + 1)
    imgui.text_colored(theme.warning if playing and achieved < 0.95 * lab.speed else theme.dim, status)
    imgui.pop_font()


def _length(ui: UiContext) -> None:
    lab, lengths = ui.lab, {f"{seconds} s": float(seconds) for seconds in _LENGTHS}
    chosen = lengths.get(widgets.choice(ui, "length", f"{lab.tab.duration:g} s", lengths, _LENGTH_WIDTH))
    widgets.tip("How long a run each edit simulates")
    if chosen and chosen != lab.tab.duration:
        lab.change_study(duration=chosen, loop=None)
        lab.seek(min(lab.tick / TICKS_PER_SECOND, chosen))


def _span(ui: UiContext, recorded: int) -> float:
    """In ticks. A live one grows in steps, so that a click on it leaves it as it is."""
    lab = ui.lab
    if lab.tab.from_start:
        return max(lab.tab.duration * TICKS_PER_SECOND, lab.loop[1] * TICKS_PER_SECOND, lab.tick)
    return next((s * TICKS_PER_SECOND for s in _SPANS if s * TICKS_PER_SECOND >= recorded), recorded)


def _loop_ends(ui: UiContext, span: float) -> None:
    """Brackets round the stretch that loops. It follows the plots' fit until one is dragged."""
    lab, theme, draw = ui.lab, ui.theme, imgui.get_window_draw_list()
    (left, top, width, height), loop = ui.landmarks["timeline"], list(lab.loop)
    seconds = span / TICKS_PER_SECOND
    for index, name in enumerate(("loop start", "loop end")):
        x, inward = round(left + width * min(loop[index] / seconds, 1.0)), 1 - 2 * index
        imgui.set_cursor_screen_pos((x - 5 - 3 * inward, top))
        imgui.invisible_button(name, (10, height))
        ui.mark(name)
        lit = imgui.is_item_hovered() or imgui.is_item_active()
        if lit:
            imgui.set_mouse_cursor(imgui.MouseCursor_.resize_ew)
        if imgui.is_item_hovered() and imgui.is_mouse_double_clicked(0):
            lab.change_study(loop=None)
        elif imgui.is_item_active() and imgui.is_mouse_dragging(0, 2):
            least, most = (
                (loop[0] + _SHORTEST_LOOP, min(seconds, DURATIONS[1]))
                if index
                else (0.0, loop[1] - _SHORTEST_LOOP)
            )
            loop[index] = round(
                max(min((imgui.get_io().mouse_pos.x - left) / width * seconds, most), least), 2
            )
            lab.change_study(loop=(loop[0], loop[1]))
        widgets.tip(
            f"Play loops from {loop[0]:g} to {loop[1]:g} s. Drag to change that; double-click to fit."
        )
        tint = packed(theme.text if lit else theme.accent)
        draw.add_rect_filled((x - 1, top + 4), (x + 1, top + 22), tint)
        for y in (top + 4, top + 20):
            draw.add_rect_filled((min(x, x + 5 * inward), y), (max(x, x + 5 * inward), y + 2), tint)
    imgui.set_cursor_screen_pos((left, top))
    imgui.dummy((width, height))


def _timeline(ui: UiContext, width: float) -> None:
    lab, theme, scrub = ui.lab, ui.theme, ui.kept(_Scrub)
    assert lab.snapshot
    run, forecast = lab.snapshot.run, lab.forecast
    imgui.set_next_item_allow_overlap()
    imgui.invisible_button("timeline", (width, 25))
    ui.mark("timeline")
    (left, top, _, _), draw = ui.landmarks["timeline"], imgui.get_window_draw_list()
    recorded, middle = run.recording.ticks - 1, top + 13
    if not imgui.is_item_active() and (
        not imgui.is_item_hovered() or lab.tick > scrub.span or not scrub.span
    ):
        scrub.span = _span(ui, recorded)
    span = scrub.span or 1.0
    pointed = min(max((imgui.get_io().mouse_pos.x - left) / width, 0.0), 1.0) * span
    if imgui.is_item_activated():
        scrub.was_playing = lab.playing
        lab.play(False)
    if imgui.is_item_activated() or (imgui.is_item_active() and imgui.get_io().mouse_delta.x):
        lab.seek(pointed / TICKS_PER_SECOND)
    if imgui.is_item_deactivated() and scrub.was_playing:
        lab.play(True)

    def place(tick: float) -> float:
        return left + width * min(tick / span, 1.0)

    for tick, tint in (
        (span, packed(theme.frame)),
        (recorded, packed(theme.accent, 0.3)),
        (lab.tick, packed(theme.accent)),
    ):
        draw.add_rect_filled((left, middle - 2), (max(place(tick), left + 1), middle + 2), tint, 2)

    gap, told = _MARK_GAP * span / width, []
    coming = [event for event in forecast.events if event.tick > recorded] if forecast else []
    events, index = [*run.events, *coming], 0
    while index < len(events) and (event := events[index]).tick <= span:
        x, tint = place(event.tick), packed(theme.warning, 1.0 if event.tick <= recorded else 0.5)
        draw.add_triangle_filled((x - 4, top + 1), (x + 4, top + 1), (x, top + 8), tint)
        if abs(event.tick - pointed) < 1.5 * gap:
            told.append(f"{label_for(event.name)} at {event.time:.2f} s")
        index = bisect_left(events, event.tick + gap, index + 1, key=lambda event: event.tick)
    edits, index = run.scenario.edits, 0
    while index < len(edits) and (edit := edits[index]).tick <= span:
        x = round(place(edit.tick))
        draw.add_rect_filled((x - 1, middle + 5), (x + 1, middle + 11), packed(theme.dim))
        if abs(edit.tick - pointed) < gap:
            params = run.cursor.scene.params
            told += [f"{name} set to {params[name].text(value)}" for name, value in edit.changes.items()]
        index = bisect_left(edits, edit.tick + gap, index + 1, key=lambda edit: edit.tick)
    if imgui.is_item_hovered() and not imgui.is_item_active():
        widgets.tooltip("\n".join([widgets.clock_text(pointed / TICKS_PER_SECOND), *told[:6]]))
    if lab.tab.from_start:
        _loop_ends(ui, span)
    draw.add_circle_filled((place(lab.tick), middle), 6.5, packed(theme.text), 16)
