"""What the user does with the odds: a slider's ±, a visit to an extreme run, and the cloud of end points."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from kinelab.app.frames.frame import Frame
from kinelab.app.live.ensemble import Ensemble
from kinelab.app.session.lab import Lab
from kinelab.app.session.odds import Visit
from kinelab.app.views.shapes import SKY, VERMILION, Legend, Marker, Shape
from kinelab.app.views.view import View
from kinelab.app.wording.labels import label_for
from kinelab.physics import Scenario
from kinelab.physics.core.compiler import Array

_MOST_SPECKS = 120
_LEAST_CLOUD = 0.15  # of the subject's radius: a smaller cloud would only smudge the vehicle


class _Places:
    of: Ensemble | None = None
    places: Array | None = None


def set_spread(lab: Lab, name: str, deviation: float) -> None:
    """0 takes it away."""
    spreads = {**dict(lab.study.spreads), name: deviation}
    lab.change_study(spreads=tuple(item for item in spreads.items() if item[1]), work=True)


def chosen_outcome(lab: Lab, ensemble: Ensemble) -> str:
    """The user's, or else one that varies, a load first. Empty if the scene has none."""
    outcomes = ensemble.summary["outcomes"]
    if lab.plotted.odds.outcome in outcomes:
        return lab.plotted.odds.outcome
    usual = lab.tab.view.map[2]
    return str(min(outcomes, key=lambda name: (outcomes[name]["unit"] != "g", name != usual), default=""))


def visit(lab: Lab, ensemble: Ensemble, row: int) -> None:
    """The band stays where it is, and one step of undo comes back."""
    lab.plotted.odds.visit = Visit(ensemble.question.scenario, ensemble.scenario_of(row))
    _show(lab, lab.plotted.odds.visit.run)
    lab.seek(0)
    lab.play(True)


def come_back(lab: Lab) -> None:
    if lab.plotted.odds.visit:
        _show(lab, lab.plotted.odds.visit.centre)


def _show(lab: Lab, run: Scenario) -> None:
    shown, values = lab.scenario(), run.values
    changes = {name: value for name, value in values.items() if value != shown.values[name]}
    if any(changes.keys() & edit.changes.keys() for edit in shown.edits):  # a slider's edit would drop these
        lab.open(replace(shown, params=values, edits=run.edits, time=None), unsaved=True)
    elif changes:
        lab.set(changes, from_start=True)


def cloud(lab: Lab, view: View, frame: Frame) -> list[Shape]:
    """Where the runs end, with the highest of the chosen outcome picked out."""
    ensemble = lab.plotted.odds.shown
    if not ensemble or len(ensemble.rows) < 2 or ensemble.ends.keys() != frame.moment.now.keys():
        return []
    places = _places(lab.pages.states.get(_Places), ensemble, view, frame)
    if places is None or np.ptp(places, axis=0).max() < _LEAST_CLOUD * frame.picture.subject_radius:
        return []
    marked, meaning = _marked(ensemble, chosen_outcome(lab, ensemble))
    specks = sorted(zip(marked.tolist(), places, strict=False), key=lambda speck: speck[0])
    shapes: list[Shape] = [Marker(place, "", VERMILION if high else SKY, "speck") for high, place in specks]
    shapes.append(Marker(np.median(places, axis=0), "The runs' ends", SKY, "none", at_edge=True))
    shapes.append(
        Legend(f"Where {len(places)} runs are at {ensemble.summary['duration']:g} s", SKY, "specks")
    )
    return shapes + [Legend(meaning, VERMILION, "specks")] * bool(marked[: len(places)].any())


def _places(kept: _Places, ensemble: Ensemble, view: View, frame: Frame) -> Array | None:
    def table(runs: slice, names: Sequence[str]) -> Array:
        return np.column_stack([ensemble.ends[name][runs] for name in names])

    if kept.of is ensemble:
        return kept.places
    if not view.solids(frame.moment, frame.viewpoint):  # a chart, whose scales follow the moment on show
        return view.track(frame.moment, partial(table, slice(_MOST_SPECKS)))
    # A place may depend on a run's own parameters, as a pendulum's does on its length.
    tracks = [
        view.track(replace(frame.moment, values=values), partial(table, slice(run, run + 1)))
        for run, values in enumerate(ensemble.values[:_MOST_SPECKS])
    ]
    found = [track[-1] for track in tracks if track is not None]
    kept.of, kept.places = ensemble, np.array(found) if len(found) == len(tracks) else None
    return kept.places


def _marked(ensemble: Ensemble, name: str) -> tuple[Array, str]:
    outcomes = ensemble.summary["outcomes"]
    if not name or not outcomes[name]["runs"]:
        return np.zeros(len(ensemble.rows), bool), ""
    values = ensemble.table.outcomes[ensemble.rows, list(outcomes).index(name)]
    if "probability" in outcomes[name]:
        return values == 1, label_for(name)
    return values > outcomes[name]["percentiles"]["95"]["value"], f"{label_for(name)}: the highest 5%"
