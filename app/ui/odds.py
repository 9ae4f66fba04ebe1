"""The panel of odds, which appears under the sliders once any has a ±."""

from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.live.ensemble import RUNS, Ensemble
from kinelab.app.session import spreading
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.theme import packed
from kinelab.app.wording import odds as words
from kinelab.app.wording.labels import label_for
from kinelab.app.wording.outcomes import figure
from kinelab.physics.analysis.summary import Summary
from kinelab.physics.spec.scene import Readout


class _Panel:
    height = 190.0  # as it was last drawn


def room_for_odds(ui: UiContext) -> float:
    """Under the left side's page, which keeps at least half."""
    return (
        min(ui.kept(_Panel).height, imgui.get_content_region_avail().y / 2)
        if ui.lab.plotted.odds.question
        else 0.0
    )


def draw_odds(ui: UiContext) -> None:
    odds, corner, width = (
        ui.lab.plotted.odds,
        imgui.get_cursor_screen_pos(),
        imgui.get_content_region_avail().x,
    )
    line = (corner.x + 8, corner.y - 2), (corner.x + width - 8, corner.y - 1)
    imgui.get_window_draw_list().add_rect_filled(*line, packed(ui.theme.accent, 0.6))
    imgui.push_style_var(imgui.StyleVar_.window_padding, imgui.ImVec2(12, 4))
    imgui.begin_child("odds", (0, 0), imgui.ChildFlags_.always_use_window_padding)
    imgui.pop_style_var()
    _title(ui)
    if odds.failure:
        widgets.warning(ui, odds.failure)
    elif odds.shown:
        imgui.begin_disabled(not odds.is_current)
        _answer(ui, odds.shown)
        imgui.end_disabled()
        panel, height = ui.kept(_Panel), imgui.get_cursor_pos_y() + 10
        # It shrinks only once the runs are done, so that the sliders above hold still in a drag.
        panel.height = height if odds.is_current and odds.shown.is_whole else max(height, panel.height)
    imgui.end_child()


def _title(ui: UiContext) -> None:
    lab, odds = ui.lab, ui.lab.plotted.odds
    done = odds.shown.summary["runs"] if odds.shown and odds.is_current else 0
    count = f"{done} of {RUNS} runs…" if done else "running…"
    if odds.shown and done == RUNS:
        count = f"{RUNS} runs of {odds.shown.summary['duration']:g} s"
    widgets.row_label("Odds" if odds.failure else f"Odds: {count}", 30)
    if widgets.icon_button(ui, "no odds", "×", "Take every ± away"):
        lab.change_study(spreads=(), work=True)


def _answer(ui: UiContext, ensemble: Ensemble) -> None:
    lab, summary = ui.lab, ensemble.summary
    if name := spreading.chosen_outcome(lab, ensemble):
        if (chosen := widgets.choice(ui, "odds of", name, summary["outcomes"])) != name:
            lab.plotted.odds.outcome = chosen
        if (outcome := summary["outcomes"][name])["runs"]:
            note = words.interval_note(summary)
            widgets.readouts(ui, [*_lines(outcome, note), *_other_chances(summary, name, note)])
            if len(summary["vary"]) > 1 and ensemble.is_whole:
                widgets.paragraph(f"Driven by: {words.drivers_text(outcome)}", ui.theme.dim, SMALL)
            _extremes(ui, ensemble, name)
    if warnings := words.warnings_of(summary):
        brief = f"{summary['failed']} of {summary['runs']} runs failed." if summary["failed"] else warnings[0]
        widgets.warning(
            ui, f"{brief} Some peaks mean nothing." if summary["failed"] and summary["doubts"] else brief
        )
        widgets.tip("\n".join(warnings))


def _lines(outcome: Summary, note: str) -> list[Readout]:
    if "probability" in outcome:
        return [Readout("Chance", words.chance_text(outcome), help=note)]
    labels = {"5": "5% are under", "50": "Half are under", "95": "95% are under"}
    lines = []
    for which, label in labels.items():
        value = widgets.with_unit(figure(outcome["percentiles"][which]["value"], 3), outcome["unit"])
        lines.append(
            Readout(label, value, help=f"{words.percentile_text(outcome, which, outcome['unit'])}\n{note}")
        )
    return lines


def _other_chances(summary: Summary, chosen: str, note: str) -> list[Readout]:
    """What happens in some runs and not in others is news, whichever outcome was asked for."""
    return [
        Readout(label_for(name), words.chance_text(outcome), help=note)
        for name, outcome in summary["outcomes"].items()
        if name != chosen and 0 < outcome.get("probability", 0) < 1
    ]


def _extremes(ui: UiContext, ensemble: Ensemble, name: str) -> None:
    """Which end is the worse is the user's to know."""
    lab, outcome = ui.lab, ensemble.summary["outcomes"][name]
    if lab.plotted.odds.visiting:
        if widgets.button(ui, "Back to your settings", "The band has stayed round them", width=-1):
            spreading.come_back(lab)
        return
    ends = {
        f"{end.capitalize()}: {figure(outcome[end]['value'], 3)}": outcome[end]
        for end in ("lowest", "highest")
    }
    if "probability" in outcome:
        ends = {("A run with it" if end["value"] else "A run without"): end for end in ends.values()}
    helps = {
        label: "Play the run with "
        + ", ".join(f"{label_for(param).lower()} {figure(value)}" for param, value in end["params"].items())
        for label, end in ends.items()
    }
    if pressed := widgets.buttons(ui, helps):
        spreading.visit(lab, ensemble, ends[pressed]["row"])
