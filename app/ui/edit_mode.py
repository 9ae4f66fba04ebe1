"""The switch between the two ways to edit, and its offer after a live edit that shows nothing."""

from functools import partial

from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.session.tab import Before
from kinelab.app.session.unseen import shows_only_from_start
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.wording.labels import label_for
from kinelab.physics.study import FROM_START, LIVE

WIDTH = 176.0  # points that the switch takes
_MODES = {"Live": LIVE, "From the start": FROM_START}
_HELPS = {
    "Live": "A slider acts on the running simulation, from this moment on (F2)",
    "From the start": "A slider changes the whole run, which is simulated again as you drag (F2)",
}
_FLAGS = imgui.WindowFlags_
_BUBBLE = _FLAGS.no_decoration | _FLAGS.no_move | _FLAGS.no_nav | _FLAGS.no_focus_on_appearing


class _Offer:
    looked_at: Before | None = None
    made_for: Before | None = None
    declined = False


def draw_switch(ui: UiContext) -> None:
    lab = ui.lab
    imgui.align_text_to_frame_padding()
    imgui.text_colored(ui.theme.dim, "Edit")
    imgui.same_line()
    shown = next(label for label, mode in _MODES.items() if (mode == FROM_START) == lab.tab.from_start)
    if (chosen := widgets.segments(ui, _HELPS, shown)) != shown:
        lab.set_edit_mode(_MODES[chosen])


def draw_offer(ui: UiContext) -> None:
    """It is looked into once the drag is over, and stands until the next edit."""
    lab, offer, before = ui.lab, ui.kept(_Offer), ui.lab.tab.before
    assert lab.snapshot
    if offer.declined or not before or not before.live:
        return
    if offer.looked_at is not before and not lab.plotted.held and lab.snapshot.ticket == lab.physics.sent:
        plotted = [name for plot in lab.plotted.plots for name in (*plot.channels, plot.against)]
        look = partial(shows_only_from_start, before.run, lab.snapshot.run, before.live, plotted)
        offer.looked_at = before
        lab.tasks.start(
            "", lambda task: look(), lambda so: setattr(offer, "made_for", before if so else None)
        )
    if offer.made_for is not before:
        return
    x, y, width, _ = ui.landmarks["From the start"]
    imgui.set_next_window_pos((x + width / 2, y - 14), imgui.Cond_.always, (0.6, 1))
    imgui.set_next_window_size((310, 0))
    imgui.push_style_var(imgui.StyleVar_.window_border_size, 1.0)
    imgui.push_style_color(imgui.Col_.border, ui.theme.accent)
    imgui.begin("offer", None, _BUBBLE)
    imgui.pop_style_color()
    imgui.pop_style_var()
    edited = label_for(next(iter(before.live))) if len(before.live) == 1 else "That edit"
    widgets.paragraph(f"{edited} makes no visible difference now.", ui.theme.text)
    widgets.paragraph("It would if it acted on the whole run.", ui.theme.dim, SMALL + 1)
    pressed = widgets.buttons(ui, {"Edit from the start": "", "Stay live": "And do not offer this again"})
    imgui.end()
    offer.declined = pressed == "Stay live"
    if pressed and not offer.declined:
        lab.set_edit_mode(FROM_START)
