"""Lays a CSV over a channel: asks what the file leaves open, then lines it up in sight of the run."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL, Box
from kinelab.app.live.tasks import Task
from kinelab.app.plotting.figures import figure_of
from kinelab.app.session import studying
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.file_picker import FilePicker
from kinelab.app.ui.plots.canvas import FOOT, GUTTER, draw_figure
from kinelab.app.ui.plots.state import palette_of
from kinelab.physics import InputError
from kinelab.physics.formats.measured import Ambiguous, Measurements, read_measurements
from kinelab.physics.formats.measured.reader import SUFFIXES
from kinelab.physics.formats.measured.units import sizes_in
from kinelab.physics.spec.params import number_within, plain_name
from kinelab.physics.study import LONGEST_CREDIT, LONGEST_NAME, MOST_SAMPLES, Overlay, Plot

_FIELD = 300.0
_FIGURES = {"scale": "Multiplied by", "offset": "Plus", "delay": "Later by (s)"}
_LARGEST = 1e12
_AS_IT_IS = "another: use the factor below"


def choose_data(ui: UiContext) -> None:
    ui.dialog = FilePicker(ui, "Lay measured data over a channel", SUFFIXES, partial(open_data, ui))


def open_data(ui: UiContext, path: Path, **answers: object) -> None:
    if not ui.lab.snapshot:
        raise InputError(f"{path.name} is measured data; open a scene first, to lay it over")

    def read(task: Task) -> Measurements | Ambiguous:
        try:
            return read_measurements(path, **answers)
        except Ambiguous as question:
            return question

    def done(found: Measurements | Ambiguous) -> None:
        if isinstance(found, Ambiguous):
            ui.dialog = _Question(path, found, answers)
        else:
            ui.dialog = OverlayDialog.for_file(ui, path, found, bool(answers))

    ui.lab.tasks.start(f"Reading {path.name}", read, done)


def channel_choice(ui: UiContext, name: str, chosen: str, width: float) -> str:
    channels = ui.lab.plotted.comparison.channels
    if widgets.drop_down(ui, name, channels[chosen].title if chosen in channels else chosen, width):
        plotted = {each for plot in ui.lab.plotted.plots for each in plot.channels}
        for channel in sorted(channels.values(), key=lambda channel: channel.name not in plotted):
            label = widgets.literal(f"{channel.title}  ({channel.name})")
            chosen = channel.name if imgui.selectable(label, channel.name == chosen)[0] else chosen
            ui.mark(f"{name}:{channel.name}")
        imgui.end_combo()
    return chosen


class _Question:
    width = 440.0

    def __init__(self, path: Path, asked: Ambiguous, answers: dict[str, object]) -> None:
        self.title, self._path, self._asked, self._answers = path.name, path, asked, answers
        self._typed = ""

    def draw(self, ui: UiContext) -> bool:
        widgets.paragraph(self._asked.question, ui.theme.text)
        answer = None
        for option, meaning in self._asked.options.items():
            answer = option if widgets.button(ui, meaning, width=-1) else answer
            ui.mark(f"answer:{option}")
        if not self._asked.options:
            self._typed = widgets.text_row(ui, "Answer", self._typed)
            entered = imgui.is_key_pressed(imgui.Key.enter, False)
            answer = self._typed if widgets.button(ui, "Go on", width=90) or entered else None
        if answer is not None:
            open_data(ui, self._path, **self._answers, **{self._asked.key: answer})
        imgui.dummy((0, 2))
        return not widgets.button(ui, "Cancel", width=90) and answer is None


class OverlayDialog:
    """For a new overlay, with the file's columns to choose from, or for one that is there."""

    width = 560.0

    def __init__(self, overlay: Overlay, data: Measurements | None = None) -> None:
        self.title = "Measured data"
        self._overlay, self._old, self._data = overlay, None if data else overlay, data
        self._column = data.columns[0].name if data else ""
        self._unit: str | None = _AS_IT_IS  # of the column; None until it is known
        self._asked_of: Path | None = None  # the file, if questions were answered to read it
        self._texts = {key: f"{getattr(overlay, key):.10g}" for key in _FIGURES}

    @staticmethod
    def for_file(ui: UiContext, path: Path, data: Measurements, asked: bool) -> "OverlayDialog":
        name = " ".join(widgets.printable(path.stem).split())[:LONGEST_NAME]
        dialog = OverlayDialog(Overlay(name, "", data.samples(data.columns[0].name)), data)
        dialog._asked_of = path if asked else None
        plotted = [name for plot in ui.lab.plotted.plots for name in plot.channels]
        by_name = {plain_name(column.name): column.name for column in data.columns}
        dialog._take_column(ui, next((by_name[name] for name in plotted if name in by_name), dialog._column))
        return dialog

    def draw(self, ui: UiContext) -> bool:
        channels = ui.lab.plotted.comparison.channels
        if self._data and len(self._data.columns) > 1:
            widgets.row_label("Column", _FIELD)
            names = [column.name for column in self._data.columns]
            if (column := widgets.choice(ui, "column", self._column, names, _FIELD)) != self._column:
                self._take_column(ui, column)
        widgets.row_label("Over the channel", _FIELD)
        if (channel := channel_choice(ui, "over", self._overlay.channel, _FIELD)) != self._overlay.channel:
            self._take_channel(ui, channel)
        if self._data and (unit := channels[channel].unit if channel in channels else ""):
            self._ask_unit(ui, unit)
        problem = self._figures(ui)
        name = widgets.text_row(ui, "Name", self._overlay.name, "", _FIELD)[:LONGEST_NAME]
        credit = widgets.text_row(ui, "Credit", self._overlay.credit, "Shown with it, and in exports", _FIELD)
        if (name, credit) != (self._overlay.name, self._overlay.credit):
            self._overlay = replace(self._overlay, name=name, credit=credit[:LONGEST_CREDIT])
        if channel in channels:
            self._preview(ui)
        for note in self._notes():
            widgets.paragraph(note, ui.theme.dim, SMALL)
        if problem := problem or ("" if self._unit else f"Choose the unit that {self._column} is in."):
            widgets.warning(ui, problem)
        return self._buttons(ui, not problem)

    def _take_column(self, ui: UiContext, name: str) -> None:
        """It is offered the channel of its name, or else the first on show that its unit suits."""
        assert self._data
        channels, unit = ui.lab.plotted.comparison.channels, self._data[name].unit
        shown = [channels[n] for plot in ui.lab.plotted.plots for n in plot.channels] + [*channels.values()]
        named = (c for c in shown if plain_name(name) in (plain_name(c.name), plain_name(c.title)))
        suited = (c for c in shown if unit and unit in sizes_in(c.unit))
        self._column, self._overlay = name, replace(self._overlay, samples=self._data.samples(name))
        self._take_channel(ui, (next(named, None) or next(suited, shown[0])).name)

    def _take_channel(self, ui: UiContext, name: str) -> None:
        self._overlay = replace(self._overlay, channel=name)
        if self._data:
            given, wanted = self._data[self._column].unit, ui.lab.plotted.comparison.channels[name].unit
            self._unit = given if given and given in sizes_in(wanted) else None if wanted else _AS_IT_IS
            self._texts["scale"] = f"{sizes_in(wanted).get(given, 1.0):.10g}"

    def _ask_unit(self, ui: UiContext, wanted: str) -> None:
        sizes = sizes_in(wanted)
        widgets.row_label("Its unit", _FIELD)
        if widgets.drop_down(ui, "unit", self._unit or "Choose…", _FIELD):
            for unit in (*sizes, _AS_IT_IS):
                if imgui.selectable(widgets.literal(unit), unit == self._unit)[0]:
                    self._unit, self._texts["scale"] = unit, f"{sizes.get(unit, 1.0):.10g}"
                ui.mark(f"unit:{unit}")
            imgui.end_combo()

    def _figures(self, ui: UiContext) -> str:
        """Gives what is wrong with them."""
        problem = ""
        for key, label in _FIGURES.items():
            self._texts[key] = widgets.text_row(ui, label, self._texts[key], "", _FIELD)
            try:
                if self._texts[key] != f"{getattr(self._overlay, key):.10g}":
                    value = number_within(label, self._texts[key], (-_LARGEST, _LARGEST))
                    if value != getattr(self._overlay, key):
                        self._overlay = replace(self._overlay, **{key: value})  # type: ignore[arg-type]
            except InputError as error:
                problem = str(error)
        return problem

    def _preview(self, ui: UiContext) -> None:
        overlay, corner = self._overlay, imgui.get_cursor_screen_pos()
        comparison = ui.lab.plotted.comparison
        comparison = replace(comparison, sources=comparison.sources[:1], overlays=[overlay])
        span = min(float(overlay.times[0]), 0.0), max(float(overlay.times[-1]), ui.lab.time_range[1] / 4, 0.1)
        width, height = imgui.get_content_region_avail().x, min(150, imgui.get_io().display_size.y - 440)
        box = Box(corner.x + GUTTER, corner.y + 4, width - GUTTER - 2, max(height, 50))
        figure = figure_of(Plot((overlay.channel,)), comparison, span, palette_of(ui), int(width / 2))
        draw_figure(ui, figure, box, figured=True)
        imgui.set_cursor_screen_pos(corner)
        imgui.dummy((width, box.height + FOOT + 6))

    def _notes(self) -> list[str]:
        times = self._overlay.samples.times
        notes = [f"{len(times):,} samples, from {times[0]:.6g} to {times[-1]:.6g} s. The run is in blue."]
        if self._data and len(self._data.times) > MOST_SAMPLES:
            notes.append(f"Of its {len(self._data.times):,} rows, the highs and lows are kept.")
        return [*notes, *(self._data.notes[:4] if self._data else ())]

    def _buttons(self, ui: UiContext, ready: bool) -> bool:
        if widgets.button(ui, "Keep" if self._old else "Lay it over", enabled=ready, width=110):
            with ui.reporting():
                name = " ".join(self._overlay.name.split()) or "Measured"
                studying.lay_over(ui.lab, replace(self._overlay, name=name), self._old)
            return False
        imgui.same_line()
        if self._old and widgets.button(ui, "Remove", width=90):
            studying.remove_overlay(ui.lab, self._old)
            return False
        imgui.same_line()
        if self._asked_of and widgets.button(ui, "Answer again", "Go back to the file's questions"):
            open_data(ui, self._asked_of)
            return False
        imgui.same_line()
        return not widgets.button(ui, "Cancel", width=90)
