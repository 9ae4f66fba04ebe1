"""The table of the present run and its pins: the parameters that differ, and what each run comes to."""

import math
from dataclasses import dataclass, field

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.frames.run import Run
from kinelab.app.plotting.compared import differences, outcomes_of
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.plots.state import palette_of
from kinelab.app.views.shapes import Colour
from kinelab.app.wording.labels import titled
from kinelab.physics import KinelabError
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.study import DURATIONS

_FLAGS = imgui.TableFlags_.scroll_x | imgui.TableFlags_.scroll_y | imgui.TableFlags_.sizing_fixed_fit


@dataclass(frozen=True)
class _Asked:
    runs: list[Run] = field(compare=False)
    tick: int
    stamp: object  # differs when the runs do


def _outcomes(asked: _Asked) -> tuple[_Asked, list[dict[str, float]] | str]:
    try:
        return asked, [outcomes_of(run, asked.tick) for run in asked.runs]
    except KinelabError as error:
        return asked, str(error)


def draw_comparison(ui: UiContext, most_rows: int) -> None:
    lab, theme, palette = ui.lab, ui.theme, palette_of(ui)
    assert lab.snapshot
    runs = [lab.snapshot.run, *(pinned.run for pinned in lab.pins)]
    tints = [palette.channels[0], *(palette.pin(pinned.colour) for pinned in lab.pins)]
    rows = [(titled(p.name, p.unit), p.help, texts) for p, texts in differences(runs, int(lab.tick))]
    if any(run.cursor.scene is not runs[0].cursor.scene for run in runs):
        rows.append(
            ("Code", "", ["now" if r.cursor.scene is runs[0].cursor.scene else "older" for r in runs])
        )
    rows = rows or [("The same parameters", "", [])]
    heading, results, problem = _results(ui, runs)

    imgui.push_font(None, SMALL)
    imgui.push_style_var(imgui.StyleVar_.cell_padding, imgui.ImVec2(5, 2))
    count = 1 + len(rows) + len(results) + bool(results)
    height = (imgui.get_text_line_height() + 4) * min(count, most_rows + 0.5) + 2 + 10 * (len(runs) > 3)
    if imgui.begin_table(f"comparison {len(runs)}", 1 + len(runs), _FLAGS, (0, height)):
        imgui.table_setup_scroll_freeze(1, 1)
        _row(
            ui,
            "",
            "",
            ["Now", *[icons.ICON_FA_THUMBTACK] * len(lab.pins)],
            tints,
            ["", *(p.name for p in lab.pins)],
        )
        for row in rows:
            _row(ui, *row, tints)
        if results:
            imgui.table_next_row()
            imgui.table_next_column()
            imgui.text_colored(theme.text, heading)
        for row in results:
            _row(ui, *row, tints)
        imgui.end_table()
    imgui.pop_style_var()
    imgui.pop_font()
    if problem:
        widgets.warning(ui, problem)


def _results(ui: UiContext, runs: list[Run]) -> tuple[str, list[tuple[str, str, list[str]]], str]:
    """Over one length of time for all: the run's or, while it is live, the whole seconds played so far."""
    lab = ui.lab
    assert lab.snapshot
    played = int(min(lab.tick // TICKS_PER_SECOND, DURATIONS[1])) * TICKS_PER_SECOND
    tick = round(lab.tab.duration * TICKS_PER_SECOND) if lab.tab.from_start else played
    stamp = (
        lab.snapshot.revision,
        [(id(r.recording.columns), r.recording.ticks > tick) for r in runs],
        lab.scene,
    )
    asked, found = ui.answer(_outcomes, _Asked(runs, tick, stamp)) or (None, [])
    if isinstance(found, str):
        return "", [], found
    known = asked and asked.tick and len(found) == len(runs)

    def text(index: int, name: str) -> str:
        value = found[index].get(name, math.nan) if known else math.nan
        return widgets.figure(round(value, 6), 3) if math.isfinite(value) else "–"

    ranks = {name: rank for rank, name in enumerate(lab.tab.view.first_outcomes(lab.values).split())}
    outcomes = sorted(runs[0].cursor.scene.outcomes, key=lambda outcome: ranks.get(outcome.name, len(ranks)))
    rows = [
        (titled(o.name, o.unit), o.help.replace("`", ""), [text(index, o.name) for index in range(len(runs))])
        for o in outcomes
    ]
    return f"In the first {(asked.tick if asked else tick) / TICKS_PER_SECOND:g} s", rows, ""


def _row(
    ui: UiContext, label: str, help: str, texts: list[str], tints: list[Colour], tips: list[str] | None = None
) -> None:
    imgui.table_next_row()
    imgui.table_next_column()
    imgui.text_colored(ui.theme.dim, widgets.printable(label))
    widgets.tip(help)
    ui.mark(f"compared:{label}:{'|'.join(texts)}")
    for text, tint, tip in zip(texts, tints, tips or texts, strict=False):
        imgui.table_next_column()
        imgui.text_colored(tint, widgets.printable(text if len(text) < 22 else f"{text[:20]}…"))
        widgets.tip(tip if tips or len(text) >= 22 else "")
