"""The Response page: heave, pitch and roll against frequency, on a sine road or in regular waves."""

import math
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.session import documents
from kinelab.app.ui import widgets
from kinelab.app.ui.charts import Chart, chart
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.file_picker import FilePicker
from kinelab.app.ui.parameters import controls, is_first
from kinelab.app.ui.theme import packed
from kinelab.app.wording import response as words
from kinelab.physics import InputError, Response
from kinelab.physics.analysis.response import curves
from kinelab.physics.analysis.response.linear import MOTIONS, Linear
from kinelab.physics.analysis.response.steady import SteadyRun, steady_run
from kinelab.physics.rounding import significant
from kinelab.physics.spec.params import Param, Values
from kinelab.physics.spec.scene import Scene

_CHART_HEIGHT = 112
_CLICK = {"road": "Click a curve to drive there.", "waves": "Click a curve to send those waves."}
_SLIDERS = {"road": ("bump_height", "bump_spacing", "bump_skew"), "waves": ("wave_height", "wave_direction")}
_OBLIQUE = {
    "road": ("Turn the crests by 15°", {"bump_skew": 15.0}),
    "waves": ("Send the waves from 45° off the bow", {"wave_direction": 135.0}),
}
_RUNS_HELP = "Checks the curves by simulating the whole model at some points until it is steady."


class _Choices:
    second_axis = False
    runs = False


class _Answer(NamedTuple):
    linear: Linear
    result: Response
    flat: list[str]
    tops: dict[str, float]
    dashed: list[str]  # the motions that are also drawn without drag
    spans: list[tuple[int, int, str]]
    untrue: dict[str, list[str]]  # for each axis
    drag: str


def _analyse(question: tuple[str, Values]) -> tuple[str, _Answer | str]:
    try:
        linear = curves.linear_of(*question)
    except InputError as error:
        return question[0], f"There are no curves: {error}."
    result = curves.response_of(linear, curves.curve_frequencies(linear))
    flat = [motion for motion in MOTIONS if result.is_flat(motion)]
    tops = {motion: 1.12 * float(sizes.max()) for motion, sizes in result.amplitudes.items()}
    untrue = {against: words.untrue_lines(result, against) for against in words.AXES[result.kind]}
    dashed, spans = words.lowered_by_drag(result), list(result.untrue_spans())
    tops |= {motion: 1.3 * tops[motion] for motion in dashed}
    return question[0], _Answer(linear, result, flat, tops, dashed, spans, untrue, words.drag_text(result))


def _run_here(linear: Linear) -> tuple[Linear, list[SteadyRun]]:
    return linear, [steady_run(linear, linear.present)] if linear.present else []


def _run_across(linear: Linear) -> tuple[Linear, list[SteadyRun]]:
    return linear, [steady_run(linear, each) for each in curves.spaced_frequencies(linear).tolist()]


def draw_in_waves(ui: UiContext) -> None:
    if ui.lab.values["water_model"] == "real":
        draw_response(ui)
        return
    widgets.paragraph("Trick's water is flat, so there are no waves to respond to.", ui.theme.dim)
    if widgets.button(ui, "Switch to real water", "Its first use compiles for half a minute.", width=-1):
        ui.lab.set({"water_model": "real"}, from_start=True)


def draw_response(ui: UiContext) -> None:
    lab, theme, choices = ui.lab, ui.theme, ui.shared(_Choices)
    scene, answer = ui.answer(_analyse, (lab.scene, lab.values)) or ("", "")
    if scene != lab.scene:
        widgets.working(ui)
        return
    if isinstance(answer, str):
        widgets.warning(ui, answer)
        ui.mark("no response")
        return
    result = answer.result
    axes = words.AXES[result.kind]
    names = {axis.capitalize(): "" for axis in axes}
    against = widgets.segments(ui, names, axes[choices.second_axis].capitalize()).lower()
    choices.second_axis = against == axes[1]
    imgui.same_line(0, 14)
    choices.runs = imgui.checkbox("Real runs", choices.runs)[1]
    ui.mark("Real runs")
    widgets.tip(_RUNS_HELP)
    here, across = (_runs(ui, answer.linear, everywhere) for everywhere in (False, True))
    widgets.paragraph(f"{words.headline(result)}. {_CLICK[result.kind]}", theme.dim, SMALL)
    for motion in MOTIONS:
        _title(ui, result, motion, against)
        if motion in answer.flat:
            _explain_flat(ui, result, motion)
        else:
            _draw_chart(ui, answer, motion, against, here or [], across or [])
    for line in answer.untrue[against]:
        widgets.warning(ui, line)
        ui.mark(f"warning:{line}")
    if here is None or across is None:
        widgets.paragraph("Simulating…", theme.dim, SMALL)
    for run in here or ():
        widgets.paragraph(words.run_text(result, run), theme.curves[1], SMALL)
        ui.mark("real run")
    controls(ui, (param for param in _sliders(lab.tab.scene, result.kind) if not is_first(lab, param.name)))
    _offer_in_step(ui, answer.linear)
    for note in filter(None, (answer.drag, *result.notes)):
        widgets.paragraph(note, theme.dim, SMALL)
    if widgets.button(ui, "Export the curves…", "As CSV, or as a plot in SVG, PNG or PDF.", width=-1):
        export, kinds = partial(_export, ui, result, against), (".csv", ".svg", ".png", ".pdf")
        ui.ask(FilePicker(ui, "Export the curves", kinds, export, "response.csv"))


@cache
def _sliders(scene: Scene, kind: str) -> list[Param]:
    """They shape the curves even while the run has another road or sea, but for the height of that sea."""
    whens = {"wave_height": ("sea", "regular")}
    return [replace(scene.params[name], when=whens.get(name, ())) for name in _SLIDERS[kind]]


def _runs(ui: UiContext, linear: Linear, everywhere: bool) -> list[SteadyRun] | None:
    """None while they are awaited. They wait for a drag to end, so that the curves keep up with it."""
    if not (ui.shared(_Choices).runs if everywhere else linear.present):
        return []
    if imgui.is_any_item_active() and linear is not ui.kept(_Asked).linear:
        return None
    ui.kept(_Asked).linear = linear
    asked, runs = ui.answer(_run_across if everywhere else _run_here, linear) or (None, None)
    return runs if asked is linear else None


class _Asked:
    linear: Linear | None = None


def _title(ui: UiContext, result: Response, motion: str, against: str) -> None:
    draw, corner, width = (
        imgui.get_window_draw_list(),
        imgui.get_cursor_screen_pos(),
        imgui.get_content_region_avail().x,
    )
    natural = words.mode_text(result, motion, against)
    draw.add_text(corner, packed(ui.theme.text), f"{motion.capitalize()} ({result.units[motion]})")
    draw.add_text(
        (corner.x + width - imgui.calc_text_size(natural).x, corner.y), packed(ui.theme.dim), natural
    )
    imgui.dummy((width, 11))
    if imgui.is_item_hovered():
        widgets.tip(f"{words.meaning(result, motion)}\n{words.mode_help(result)}")


def _explain_flat(ui: UiContext, result: Response, motion: str) -> None:
    widgets.paragraph(
        words.why_flat(result, motion).partition(". ")[0].rstrip(".") + ".", ui.theme.dim, SMALL
    )
    label, changes = _OBLIQUE[result.kind]
    if result.modes[motion].frequency and any(ui.lab.values[name] != changes[name] for name in changes):
        imgui.push_id(motion)
        if widgets.button(ui, label, width=-1):
            ui.lab.set(changes)
        imgui.pop_id()


def _draw_chart(
    ui: UiContext, answer: _Answer, motion: str, against: str, here: list[SteadyRun], runs: list[SteadyRun]
) -> None:
    result, theme = answer.result, ui.theme
    across, sizes = result.across(against), result.amplitudes[motion]
    dots = [(run, getattr(run, motion)) for run in (*runs, *here) if math.isfinite(getattr(run, motion))]
    top = max(
        answer.tops[motion], min(1.1 * max((size for _, size in dots), default=0), 2 * answer.tops[motion])
    )
    right = float(max(across[0], across[-1]))
    with chart(motion, _CHART_HEIGHT, (0, 1.04 * right), (0, top), f" {words.UNITS[against]}") as plot:
        if plot:
            for first, last, _ in answer.spans:
                low, high = sorted(
                    plot.place(across[row], 0)[0] for row in (first, min(last + 1, len(across) - 1))
                )
                corners = (low, plot.top), (high, plot.top + plot.height)
                plot.draw.add_rect_filled(*corners, packed(theme.warning, 0.16))
            if natural := result.modes[motion].frequency:
                plot.rule(result.place(natural, against), theme.dim, 0.8)
            if result.without_drag and motion in answer.dashed:
                plot.curve(across, result.without_drag[motion], (*theme.curves[0][:3], 0.4), 1.0)
            plot.curve(across, sizes, theme.curves[0], 2.2)
            for run, size in dots:
                place = plot.place(result.place(run.frequency, against), min(size, top))
                radius, tint = 4.5 if run in here else 3.0, packed(theme.curves[1])
                if run.doubt:
                    plot.draw.add_circle(place, radius, tint, 12, 1.2)
                else:
                    plot.draw.add_circle_filled(place, radius, tint, 12)
            _offer_drive(ui, plot, answer, motion, against, runs)
    ui.mark(f"response:{motion}")


def _offer_drive(
    ui: UiContext, plot: Chart, answer: _Answer, motion: str, against: str, runs: list[SteadyRun]
) -> None:
    if not (pointed := plot.pointed_at()):
        return
    result, across = answer.result, answer.result.across(against)
    row = int(abs(across - pointed[0]).argmin())
    frequency, size = float(result.frequency[row]), float(result.amplitudes[motion][row])
    plot.rule(across[row], ui.theme.text, 0.5)
    plot.dot(across[row], size, ui.theme.text)
    imgui.set_mouse_cursor(imgui.MouseCursor_.hand)
    lines = [
        words.both_places(result, frequency),
        f"{motion.capitalize()} {size:.3g} {result.units[motion]}, phase {result.phases[motion][row]:+.0f}°",
    ]
    lines += [f"Untrue: {result.untrue[row]}."] * bool(result.untrue[row])
    near = 5 * plot.across[1] / plot.width
    lines += [
        words.run_text(result, r) for r in runs if abs(result.place(r.frequency, against) - pointed[0]) < near
    ]
    widgets.tooltip("\n".join(lines))
    if imgui.is_mouse_clicked(0):
        rounded = significant(result.place(frequency, against), 3)
        frequency = 1 / rounded if against == "period" else rounded / result.place(1.0, against)
        ui.lab.set(answer.linear.changes_at(frequency), from_start=True)
        ui.lab.restart()


def _offer_in_step(ui: UiContext, linear: Linear) -> None:
    """The textbook's curve is for wheels that all rise together."""
    if not (spacing := linear.spacing_in_step) or abs(ui.lab.values["bump_spacing"] / spacing - 1) < 1e-3:
        return
    help = f"With crests {spacing:.4g} m apart, front and rear rise together, as in a textbook."
    if widgets.button(ui, "Put the axles in step", help, width=-1):
        changes = {"bump_spacing": spacing}
        if linear.present and linear.wavelength:  # at the same frequency
            changes = {
                **linear.changes_at(linear.present * spacing / ui.lab.values["bump_spacing"]),
                **changes,
            }
        ui.lab.set(changes)


def _export(ui: UiContext, result: Response, against: str, path: Path) -> None:
    if path.suffix.lower() == ".csv":
        columns = words.columns_of(result)
        documents.export_rows(ui.lab, path, list(columns), list(zip(*columns.values(), strict=True)))
        return

    def write(path: Path) -> None:
        from kinelab.app.output.response_plot import write_response_plot

        write_response_plot(result, against, path)

    documents.export_file(ui.lab, path, write)
