"""The plots' row of buttons, and the menus that add, change and export a plot."""

from collections.abc import Sequence
from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.plotting.sources import Titled
from kinelab.app.session import studying
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.file_picker import FilePicker
from kinelab.app.ui.plots.overlay_dialog import channel_choice, choose_data
from kinelab.app.ui.theme import packed
from kinelab.physics.study import MOST_CHANNELS, MOST_PLOTS, Plot

TOOLBAR = 25.0  # its height
_WIDTH = 420.0  # of a menu
_KINDS = {"Over time": "time", "Against another": "against", "Spectrum": "spectrum"}
_SPANS = {"5 s": 5.0, "10 s": 10.0, "30 s": 30.0, "2 min": 120.0, "whole run": 0.0}
_FORMATS = {
    "SVG, to edit or for the web": ".svg",
    "PDF, for a paper": ".pdf",
    "PNG, which reopens here": ".png",
}
_LAYOUTS = {
    "side": "Plots beside the view",
    "wide": "Plots docked wide, below the view",
    "large": "Plots enlarged, over the view",
}


class _Choosing:
    search = ""
    new = Plot(())  # the plot that is being added
    first: tuple[str, ...] = ()  # the channels that head the list: those ticked when it opened


def toolbar(ui: UiContext) -> None:
    lab, choosing = ui.lab, ui.kept(_Choosing)
    plots, right = lab.plotted.plots, imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x
    imgui.push_style_var(imgui.StyleVar_.frame_padding, imgui.ImVec2(4, 5))
    help = "Add a plot: over time, against another channel, or a spectrum"
    adding = widgets.icon_button(
        ui, "add plot", f"{icons.ICON_FA_PLUS} Plot", help, enabled=len(plots) < MOST_PLOTS
    )
    imgui.same_line(0, 2)
    help = "Lay measured data from a CSV over a channel. Dropping the file on the window does the same."
    if widgets.icon_button(ui, "add data", f"{icons.ICON_FA_PLUS} Data", help):
        choose_data(ui)
    imgui.same_line(0, 2)
    label, help = f"{icons.ICON_FA_FILE_EXPORT} Export", "Save the plots as SVG, PDF or PNG"
    if widgets.icon_button(ui, "export plots", label, help, enabled=bool(plots)):
        imgui.open_popup("export")
    imgui.pop_style_var()
    for place, (layout, help) in enumerate(_LAYOUTS.items()):
        imgui.same_line()
        imgui.set_cursor_pos_x(right - 25 * (len(_LAYOUTS) - place))
        _layout_button(ui, layout, help)

    if imgui.begin_popup("export"):
        _export_items(ui, plots)
        imgui.end_popup()
    if adding:
        imgui.open_popup("add")
        choosing.search, choosing.new = "", Plot(())
    if imgui.begin_popup("add"):
        choosing.new = _choices(ui, choosing.new)
        if choosing.new.channels:
            studying.choose_plots(lab, [*plots, choosing.new])
            imgui.close_current_popup()
        imgui.end_popup()


def _layout_button(ui: UiContext, layout: str, help: str) -> None:
    """A little window, with the plots' part of it filled."""
    if imgui.invisible_button(layout, (25, TOOLBAR)):
        ui.lab.change_study(layout=layout)
    ui.mark(f"layout:{layout}")
    widgets.tip(help)
    (x, y, _, _), draw, theme = ui.landmarks[f"layout:{layout}"], imgui.get_window_draw_list(), ui.theme
    tint = (
        theme.accent
        if ui.lab.study.layout == layout
        else theme.text
        if imgui.is_item_hovered()
        else theme.dim
    )
    left, top = {"side": (11, 0), "wide": (0, 7), "large": (0, 0)}[layout]
    draw.add_rect((x + 4, y + 6), (x + 22, y + 20), packed(tint), 2)
    draw.add_rect_filled((x + 6 + left * 0.8, y + 8 + top * 0.8), (x + 20, y + 18), packed(tint), 1)


def plot_menu(ui: UiContext, index: int, opened: bool) -> None:
    if opened:
        imgui.open_popup("channels")
        ui.kept(_Choosing).search = ""
    if not imgui.begin_popup("channels"):
        return
    lab, plots = ui.lab, list(ui.lab.plotted.plots)
    plots[index] = plot = _choices(ui, plots[index])
    if not lab.tab.from_start:
        widgets.row_label("Past shown, at most", 110)
        span = next((label for label, s in _SPANS.items() if s == lab.settings.plot_seconds), "custom")
        lab.settings.plot_seconds = _SPANS.get(
            widgets.choice(ui, "span", span, _SPANS, 110), lab.settings.plot_seconds
        )
    helps = {
        "Export…": "Export this plot alone",
        "Only this": "Remove the other plots",
        "Move up": "",
        "Remove": "",
    }
    pressed = widgets.buttons(ui, helps, ["Move up"] * (not index) + ["Only this"] * (len(plots) == 1))
    if pressed == "Export…":
        imgui.open_popup("export")
    if imgui.begin_popup("export"):
        _export_items(ui, [plot])
        imgui.end_popup()
    if pressed == "Move up":
        plots[index - 1 : index + 1] = plot, plots[index - 1]
    if pressed == "Remove":
        del plots[index]
    plots = [plot] if pressed == "Only this" else [each for each in plots if each.channels]
    if tuple(plots) != lab.plotted.plots:
        studying.choose_plots(lab, plots)
    if pressed not in ("", "Export…") or not plot.channels or ui.dialog:
        imgui.close_current_popup()
    imgui.end_popup()


def export_picker(ui: UiContext, plots: Sequence[Plot], suffix: str = ".svg") -> None:
    suffixes = tuple(dict.fromkeys((suffix, *_FORMATS.values())))
    export, title = partial(studying.export_plots, ui.lab, plots), f"Export the plot{'s' * (len(plots) > 1)}"
    ui.dialog = FilePicker(ui, title, suffixes, export, f"{ui.lab.tab.scene.name}-plot{suffix}")


def _export_items(ui: UiContext, plots: Sequence[Plot]) -> None:
    for label, suffix in _FORMATS.items():
        if imgui.menu_item(label, "", False)[0]:
            export_picker(ui, plots, suffix)
        ui.mark(f"export{suffix}")


def _choices(ui: UiContext, plot: Plot) -> Plot:
    """Its kind and its channels."""
    choosing, channels = ui.kept(_Choosing), ui.lab.plotted.comparison.channels
    kind = _KINDS[widgets.radios(ui, _KINDS, next(label for label, k in _KINDS.items() if k == plot.kind))]
    against = ""
    if kind == "against":
        shown = [name for each in ui.lab.plotted.plots for name in each.channels]
        usual = next(
            (name for name in (*shown, *channels) if name not in plot.channels), next(iter(channels))
        )
        widgets.row_label("Along the bottom", 280)
        against = channel_choice(ui, "against", plot.against or usual, 280)
    imgui.set_next_item_width(_WIDTH)
    if imgui.is_window_appearing() or kind != plot.kind:
        imgui.set_keyboard_focus_here()
        choosing.first = plot.channels
    choosing.search = imgui.input_text_with_hint("##search", "Search the channels", choosing.search)[1]
    wanted, names = choosing.search.strip().lower(), list(plot.channels)
    found = [channel for channel in channels.values() if wanted in " ".join(channel).lower()]
    found.sort(key=lambda channel: (channel.name.lower() != wanted, channel.name not in choosing.first))
    entered = wanted and imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter, False)
    if entered and found and found[0].name not in names and len(names) < MOST_CHANNELS:
        names.append(found[0].name)
    imgui.begin_child("list", (_WIDTH, min(260, imgui.get_io().display_size.y - 260)))
    for channel in found:
        _channel_row(ui, channel, names)
    imgui.end_child()
    changed = (tuple(names), kind, against) != (plot.channels, plot.kind, plot.against)
    return Plot(tuple(names), kind, against) if changed else plot


def _channel_row(ui: UiContext, channel: Titled, names: list[str]) -> None:
    name, title, unit, help = channel
    imgui.begin_disabled(name not in names and len(names) >= MOST_CHANNELS)
    if imgui.checkbox(f"{widgets.literal(title)}##{name}", name in names)[0]:
        (names.remove if name in names else names.append)(name)
    ui.mark(f"channel:{name}")
    imgui.end_disabled()
    widgets.tip(help)
    imgui.same_line(max(imgui.get_item_rect_size().x + 8, 250))
    widgets.paragraph(f"{name} ({unit})" if unit else name, ui.theme.dim, SMALL)
