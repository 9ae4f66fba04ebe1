"""File > Report: the run on show as a page, with the window's own picture and plots."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PIL.Image import Image

from kinelab.app.live.ensemble import Ensemble
from kinelab.app.live.tasks import Task
from kinelab.app.session import documents
from kinelab.app.session.capture import Capture
from kinelab.app.session.lab import Lab
from kinelab.app.session.overwriting import check_target
from kinelab.app.wording.labels import label_for, with_unit
from kinelab.app.wording.odds import headline, warnings_of
from kinelab.app.wording.outcomes import figure, outcome_text
from kinelab.physics import Simulation
from kinelab.physics.core.clock import TICKS_PER_SECOND

if TYPE_CHECKING:
    from kinelab.app.output.report import Block, Report

_PICTURE = (960, 480)
_MOST_EVENTS = 20
_TICKS_A_REPORT = 5120


def write_report(lab: Lab, capture: Capture | None, path: Path) -> None:
    def steps() -> Generator[float, None, None]:
        image = None
        if capture:
            try:
                image = capture.picture(lab, _PICTURE, False)
            finally:
                capture.tidy()
        _write(lab, image, path)
        yield 1.0

    lab.tasks.drive("", steps(), lambda _: None)  # a picture cannot be drawn in the middle of a frame


def _write(lab: Lab, image: Image | None, path: Path) -> None:
    """Its outcomes reach as far as the plots do, forecast included."""
    assert lab.snapshot
    comparison, plots, span = lab.plotted.comparison, lab.plotted.plots, lab.time_range
    now, source = round(lab.tick) / TICKS_PER_SECOND, lab.tab.draft.source
    scenario, seconds = replace(lab.scenario(), time=now), max(comparison.sources[0].end, now)
    odds, is_centre = lab.plotted.odds, not lab.plotted.odds.visiting
    ensemble = odds.shown if odds.is_current and odds.shown and odds.shown.is_whole else None
    unfinished = ["The odds were not finished, and are left out."] * bool(odds.question and not ensemble)

    def write(task: Task) -> None:
        from kinelab.app.output import report  # only now: the import is slow

        check_target(path, scenario, source)
        sim = Simulation(scenario)
        while sim.tick < round(seconds * TICKS_PER_SECOND):
            sim.step(min(round(seconds * TICKS_PER_SECOND) - sim.tick, _TICKS_A_REPORT))
            task.report(sim.time / seconds)
        picture = report.snapshot(image, f"The run at {now:g} s") if image else None
        shown = report.Shown(picture, report.plotted(plots, comparison, span), sim.events)
        title, question = (
            scenario.title or label_for(sim.scene.name),
            f"What does this run come to in {seconds:g} s?",
        )
        command = ("run", "--duration", f"{seconds:g}", "--json")
        page = report.Report(title, question, list(_answer(sim)), scenario, shown, command, unfinished)
        report.write_report(_with_odds(page, ensemble) if ensemble and is_centre else page, path)

    lab.tasks.start(f"Writing {path.name}", write, lambda _: documents.announce(lab, path))


def _with_odds(page: "Report", ensemble: Ensemble) -> "Report":
    from kinelab.app.output.report import Heading, odds

    summary, run = ensemble.summary, Heading("With every slider at its own value")
    return replace(
        page,
        question=odds.question_of(summary),
        answer=[headline(summary), *odds.summary_blocks(ensemble.table, summary), run, *page.answer],
        # A sweep does not carry a draw through the timed edits, as the window does.
        command=page.command if page.scenario.edits else odds.sweep_command(summary),
        warnings=warnings_of(summary),
        limits=odds.odds_limits(summary),
        varied=summary["vary"],
    )


def _answer(sim: Simulation) -> Iterator["Block"]:
    from kinelab.app.output.report import Heading, Table

    outcomes = zip(sim.scene.outcomes, sim.outcomes.values(), strict=True)
    rows = [(label_for(o.name), outcome_text(o, value), o.help.replace("`", "")) for o, value in outcomes]
    yield Table(("Outcome", "Value", "Meaning"), rows) if rows else "This scene declares no outcomes."
    if lines := sim.readouts:
        texts = [
            line.value if isinstance(line.value, str) else with_unit(figure(round(line.value, 9)), line.unit)
            for line in lines
        ]
        yield Heading(f"At {sim.time:g} s")
        yield Table((), [(line.label, text) for line, text in zip(lines, texts, strict=True)])
    if events := sim.events:
        yield Heading("Events")
        more = f"The first {_MOST_EVENTS} of {len(events):,}." if len(events) > _MOST_EVENTS else ""
        yield Table((), [(f"{e.time:.2f} s", e.name, e.reason) for e in events[:_MOST_EVENTS]], more)
