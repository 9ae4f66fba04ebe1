"""What the user does to the study of the run on show: its plots, overlays and pins, and their export."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kinelab.app.live.tasks import Task
from kinelab.app.session import documents
from kinelab.app.session.lab import Lab
from kinelab.app.session.overwriting import check_target
from kinelab.physics import InputError, Scenario
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.formats.sources import presets
from kinelab.physics.study import MOST_OVERLAYS, MOST_PLOTS, Overlay, Pin, Plot


def choose_plots(lab: Lab, plots: Sequence[Plot]) -> None:
    """Those against time are also remembered for the scene's other runs."""
    lab.settings.plots[lab.scene] = ";".join(",".join(p.channels) for p in plots if p.kind == "time")
    lab.change_study(plots=tuple(plots), work=True)


def fit(lab: Lab) -> None:
    """Undoes every zoom and pan."""
    plots = lab.study.plots and tuple(replace(p, x_range=None, y_range=None) for p in lab.study.plots)
    lab.change_study(time_range=None, plots=plots)


def lay_over(lab: Lab, overlay: Overlay, instead_of: Overlay | None = None) -> None:
    """Its channel gets a plot if it has none."""
    overlays = [overlay if other is instead_of else other for other in lab.study.overlays]
    overlays += [] if any(other is overlay for other in overlays) else [overlay]
    if len(overlays) > MOST_OVERLAYS:
        raise InputError(f"there are {MOST_OVERLAYS} overlays already; remove one on the Plots page first")
    lab.change_study(overlays=tuple(overlays), work=True)
    plots = lab.plotted.plots
    if not any(plot.kind == "time" and overlay.channel in plot.channels for plot in plots):
        lab.change_study(plots=(Plot((overlay.channel,)), *plots)[:MOST_PLOTS])
    # Unless the user has zoomed them, the plots grow to show whatever lies within the run.
    first, last = lab.study.time_range or (0.0, lab.plotted.comparison.sources[0].end)
    if overlay.times[0] > last or overlay.times[-1] < first:
        span = f"{overlay.times[0]:.4g} to {overlay.times[-1]:.4g} s"
        lab.notices.say(f"{overlay.name} is off the plots, at {span}. Fit to it… can line it up.", "overlay")


def remove_overlay(lab: Lab, overlay: Overlay) -> None:
    draft = lab.tab.draft
    lab.change_study(overlays=tuple(other for other in lab.study.overlays if other is not overlay), work=True)

    def bring_back() -> None:
        if lab.tab.draft is draft:
            lay_over(lab, overlay)

    lab.notices.offer(f"{overlay.name} is off the plots.", "overlay", {"Bring it back": bring_back})


def open_preset(lab: Lab, preset: Scenario) -> None:
    """The user's own model and measured data stay, as the pins do."""
    theirs = [overlay for other in presets().values() for overlay in other.study.overlays]
    own = (overlay for overlay in lab.study.overlays if overlay not in theirs)
    study = replace(preset.study, overlays=(*own, *preset.study.overlays)[:MOST_OVERLAYS])
    lab.open(replace(preset, appearance=lab.tab.draft.appearance, study=study))


def return_to(lab: Lab, pin: Pin) -> None:
    """Makes a pinned run the present one, and leaves all else as it is."""
    shown = lab.scenario()
    pinned = pin.scenario.carried_to(shown.definition) if pin.scenario.version is not shown.version else None
    time = None if lab.playing else round(lab.tick) / TICKS_PER_SECOND
    run, study = pinned or pin.scenario, replace(shown.study, pins=None)
    lab.open(
        replace(
            shown,
            params=run.params,
            edits=run.edits,
            title=run.title,
            description=run.description,
            time=time,
            study=study,
        ),
        unsaved=True,
    )


def export_plots(lab: Lab, plots: Sequence[Plot], path: Path) -> None:
    """As they stand, without the faint curve from before an edit."""
    comparison, span, source = lab.plotted.comparison, lab.time_range, lab.tab.draft.source
    scenario = replace(lab.scenario(), time=round(lab.tick) / TICKS_PER_SECOND)

    def write(task: Task) -> None:
        from kinelab.app.output.plot_file import write_plots  # only now: the import is slow

        check_target(path, scenario, source)
        write_plots(plots, comparison, span, scenario, path, task.report)

    lab.tasks.start(f"Exporting {path.name}", write, lambda _: documents.announce(lab, path))
