"""The bottom bar: play, step, restart, the timeline and the speed."""

from bisect import bisect_left

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.session.lab import SPEEDS
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.theme import packed
from kinelab.app.wording.labels import label_for
from kinelab.physics.core.clock import TICKS_PER_SECOND

_RIGHT_WIDTH = 226.0
_MARK_GAP = 4  # points between marks, however many there are


class _Scrub:
    span = 0.0  # the timeline's ticks, held still during a drag
    was_playing = False


def draw_transport(ui: UiContext) -> None:
    lab = ui.lab
    assert lab.snapshot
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
    text, start = widgets.clock_text(lab.tick / TICKS_PER_SECOND), imgui.get_cursor_pos_x()
    imgui.set_cursor_pos_x(start + 66 - imgui.calc_text_size(text).x)
    imgui.text_unformatted(text)
    imgui.same_line(start + 80)
    _timeline(ui, max(imgui.get_content_region_avail().x - _RIGHT_WIDTH, 40))

    imgui.same_line(0, 12)
    pinned = lab.snapshot.pinned is not None
    help = "Unpin the run (P)" if pinned else "Pin this run, to compare the next with it (P)"
    if widgets.icon_button(ui, "pin", icons.ICON_FA_THUMBTACK, help, lit=pinned):
        lab.toggle_pin()
    imgui.same_line()
    speeds = {f"{speed:g}×": speed for speed in SPEEDS}
    chosen = widgets.choice(ui, "speed", f"{lab.speed:g}×", speeds, 76)
    widgets.tip("Playback speed ([ and ])")
    if speeds.get(chosen, lab.speed) != lab.speed:
        lab.set_speed(speeds[chosen])
    imgui.same_line()
    achieved, theme = lab.snapshot.achieved, ui.theme
    status = "seeking" if lab.snapshot.goal else f"{achieved:.2f}× achieved" if playing else "paused"
    status = "" if lab.filmed_at else status
    imgui.push_font(None, SMALL)
    imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + 1)
    imgui.text_colored(theme.warning if playing and achieved < 0.95 * lab.speed else theme.dim, status)
    imgui.pop_font()


def _timeline(ui: UiContext, width: float) -> None:
    lab, theme, scrub = ui.lab, ui.theme, ui.kept(_Scrub)
    assert lab.snapshot
    run, forecast = lab.snapshot.run, lab.forecast
    imgui.invisible_button("timeline", (width, 25))
    ui.mark("timeline")
    (left, top, _, _), draw = ui.landmarks["timeline"], imgui.get_window_draw_list()
    recorded, middle = run.recording.ticks - 1, top + 13
    if not imgui.is_item_active():
        scrub.span = max(recorded, lab.tick + lab.forecaster.horizon, 10 * TICKS_PER_SECOND)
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
    draw.add_circle_filled((place(lab.tick), middle), 6.5, packed(theme.text), 16)
    if imgui.is_item_hovered() and not imgui.is_item_active():
        widgets.tooltip("\n".join([widgets.clock_text(pointed / TICKS_PER_SECOND), *told[:6]]))
