"""The Stability page: the verdict, the map of basins, the righting arms, and a designer's figures."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from kinelab.app.frames.painter import LARGE, SMALL
from kinelab.app.session import documents
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.file_picker import FilePicker
from kinelab.app.ui.theme import packed
from kinelab.app.ui.workbenches.arm_chart import draw_arms
from kinelab.app.ui.workbenches.basin_chart import draw_basins
from kinelab.app.views.loading_marks import opening_marks
from kinelab.app.views.shapes import Colour
from kinelab.app.wording import hydro as words
from kinelab.physics import InputError
from kinelab.physics.analysis.basin_map import BasinMap, basin_map
from kinelab.physics.analysis.criteria import CAUTION
from kinelab.physics.analysis.flotation import STATIC, Stability, righting_arms, stability, study
from kinelab.physics.analysis.heeling import Balance
from kinelab.physics.analysis.verdicts import SELF_RIGHTING
from kinelab.physics.scenes.splashdown.params import PARAMS
from kinelab.physics.spec.params import Values

_HEELS = range(0, 181, 2)


class Answer(NamedTuple):
    values: Values
    result: Stability
    basins: BasinMap
    is_round: bool  # about its z, so that any tilt is as good as a heel


def analyse(given: dict[str, Any]) -> Answer | None:
    """All that the page works out when a slider moves."""
    values = {**PARAMS.defaults, **given}
    try:
        result, basins = study(values, _HEELS)
    except InputError:  # the physics refuses the same values, and says why
        return None
    return Answer(values, result, basin_map(basins), bool(basins.land.round_rows.all()))


def _analyse_pinned(given: dict[str, Any]) -> Stability:
    return stability({**PARAMS.defaults, **given}, _HEELS)


def _pinned(ui: UiContext) -> Stability | None:
    """The pinned run as it was last set, wherever the present one has been rewound to."""
    if not (run := ui.lab.snapshot and ui.lab.snapshot.pinned):
        return None
    values = {**run.cursor.values}
    for edit in run.scenario.edits:
        values |= edit.changes
    return ui.answer(_analyse_pinned, {name: values[name] for name in STATIC})


def draw_stability(ui: UiContext) -> None:
    assert ui.moment
    values, theme = ui.lab.values, ui.theme
    given = {name: values[name] for name in STATIC} | {"bag_inflation": round(ui.moment.now["bag_fill"], 2)}
    answer, pinned = ui.answer(analyse, given), _pinned(ui)
    if answer is None:
        widgets.working(ui)
        return
    result = answer.result
    ui.lab.pages.highlights = ui.lab.pages.highlights or opening_marks(ui.moment)
    imgui.push_font(ui.fonts.bold, LARGE)
    tint = theme.text if result.verdict == SELF_RIGHTING else theme.warning
    widgets.paragraph(f"It {result.verdict}", tint, LARGE)
    imgui.pop_font()
    ui.mark(f"verdict:{result.verdict}")
    widgets.paragraph("Basins: trim (°) against heel", theme.dim, SMALL)
    widgets.tip("Each colour leads to one rest, and darker is lower. A fast hull may roll on past it.")
    draw_basins(ui, answer.basins, result.rests, answer.values)
    sides = f"to {result.side}; dashed to {words.other_side(result)}" if result.worse_side else "against heel"
    widgets.paragraph(f"Righting arm (m) {sides}", theme.dim, SMALL)
    widgets.tip(
        "In calm water, with the hull free to sink and trim. Filled marks are stable, and hollow ones tip."
    )
    draw_arms(ui, result, answer.is_round, pinned)
    if pinned:
        to = f", to {pinned.worse_side}" if pinned.worse_side else ""
        widgets.paragraph(
            f"{icons.ICON_FA_THUMBTACK} Pinned{to}: it {pinned.verdict}", theme.pinned, SMALL + 1
        )
        ui.mark(f"pinned verdict:{pinned.verdict}")
    widgets.paragraph(
        "White marks are rests. Click either chart to release the hull there.", theme.dim, SMALL
    )
    widgets.readouts(ui, words.stability_lines(result))
    for note in result.notes:
        widgets.paragraph(note, theme.dim, SMALL)
    _details(ui, result)
    imgui.dummy((0, 2))
    if widgets.button(
        ui,
        "Export the curve…",
        "As CSV, at each degree with port negative, or as a plot in SVG, PNG or PDF.",
        width=-1,
    ):
        ui.ask(
            FilePicker(
                ui,
                "Export the curve",
                (".csv", ".svg", ".png", ".pdf"),
                partial(_export, ui, answer),
                "righting_arms.csv",
            )
        )


def _details(ui: UiContext, result: Stability) -> None:
    theme = ui.theme
    if widgets.fold(ui, "Rests"):
        _columns(ui, words.REST_HEADINGS, ((words.rest_cells(rest), theme.text) for rest in result.rests))
    if widgets.fold(ui, "Drafts and range"):
        widgets.readouts(ui, words.design_lines(result))
    if widgets.fold(ui, "IMO criteria"):
        widgets.paragraph(
            words.criteria_summary(result), theme.text if result.passes else theme.warning, SMALL + 1
        )
        ui.mark(f"criteria:{result.passes}")
        rows = [
            (words.criterion_cells(each)[:-1], theme.text if each.passes else theme.warning)
            for each in result.criteria
        ]
        if rows:
            _columns(ui, words.CRITERION_HEADINGS[:-1], rows, 0.16)
        widgets.paragraph(CAUTION, theme.dim, SMALL)


def _columns(
    ui: UiContext, headings: Sequence[str], rows: Iterable[tuple[Sequence[str], Colour]], share: float = 0.21
) -> None:
    """The first cell stands at the left, and each other is flush right in its share of the width."""
    draw, width = imgui.get_window_draw_list(), imgui.get_content_region_avail().x
    imgui.push_font(None, SMALL)
    for cells, tint in ((headings, ui.theme.dim), *rows):
        corner = imgui.get_cursor_screen_pos()
        draw.add_text(corner, packed(tint), cells[0])
        for place, cell in enumerate(reversed(cells[1:])):
            left = corner.x + width * (1 - place * share) - imgui.calc_text_size(cell).x
            draw.add_text((left, corner.y), packed(tint), cell)
        imgui.dummy((width, 11))
    imgui.pop_font()
    imgui.dummy((0, 0))


def _export(ui: UiContext, answer: Answer, path: Path) -> None:
    if path.suffix.lower() == ".csv":
        heels = range(-180 if answer.result.worse_side else 0, 181)
        documents.export_rows(ui.lab, path, Balance._fields, righting_arms(answer.values, heels))
        return

    def write(path: Path) -> None:
        from kinelab.app.output.arms_plot import write_arms_plot  # only now: the import is slow

        write_arms_plot(answer.result, path)

    documents.export_file(ui.lab, path, write)
