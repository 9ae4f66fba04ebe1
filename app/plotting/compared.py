"""The runs that are compared: what they are called, and how their parameters and outcomes differ."""

from collections.abc import Sequence
from typing import NamedTuple

from kinelab.app.frames.run import Run, values_at
from kinelab.app.views import shapes
from kinelab.app.wording.labels import label_for, with_unit
from kinelab.physics import Scenario
from kinelab.physics.spec.outcomes import Trace
from kinelab.physics.spec.params import Param, Values, Vector
from kinelab.physics.study import Pin

THIS_RUN = "This run"
_MOST_IN_A_NAME = 2  # parameters


class PinnedRun(NamedTuple):
    pin: Pin
    run: Run
    name: str = ""  # the pin's own, or one made for it
    is_present: bool = False  # the run on show is this very one

    @property
    def colour(self) -> shapes.Colour:
        return shapes.colour(self.pin.colour)


class Difference(NamedTuple):
    param: Param
    texts: list[str]  # for each run


def is_same_run(one: Scenario, other: Scenario) -> bool:
    return one.version is other.version and one.edits == other.edits and one.values == other.values


def differences(runs: Sequence[Run], tick: int) -> list[Difference]:
    """The parameters whose values at a tick are not the same in all the runs."""
    values = [values_at(tick, run.scenario, run.cursor) for run in runs]
    params = [run.cursor.scene.params for run in runs]
    found = []
    for param in params[0]:
        name, first = param.name, values[0][param.name]
        differs = any(other.get(name, first) != first for other in values[1:])
        if differs and not param.momentary:
            texts = [_text(own[name], v) if name in v else "–" for own, v in zip(params, values, strict=True)]
            found.append(Difference(param, texts))
    return found


def _text(param: Param, values: Values) -> str:
    value = values[param.name]
    if isinstance(param, Vector):
        return ", ".join(f"{part:.4g}" for part in value)
    return label_for(value) if isinstance(value, str) and value else param.text(value)


def named(run: Run, pins: Sequence[PinnedRun]) -> tuple[str, tuple[PinnedRun, ...]]:
    """The present run's name, and the pins with theirs. One with none is called by what sets it apart."""
    if not pins:
        return THIS_RUN, ()
    runs = [run, *(pinned.run for pinned in pins)]
    last = max(each.scenario.edits[-1].tick if each.scenario.edits else 0 for each in runs)
    differing = differences(runs, last)

    def telling(index: int) -> str:
        if len(differing) > _MOST_IN_A_NAME:
            return ""
        return ", ".join(
            f"{label_for(param.name)} {with_unit(texts[index], param.unit)}" for param, texts in differing
        )

    names: list[str] = []
    for number, pinned in enumerate(pins, start=1):
        title = pinned.pin.scenario.title if pinned.pin.scenario.title != run.scenario.title else ""
        offers = (telling(number), title, f"Pin {number}")
        names.append(pinned.pin.name or next(name for name in offers if name and name not in names))
    same = next((number for number in range(1, len(runs)) if telling(number) == telling(0)), 0)
    own = "" if same else telling(0)
    return own or THIS_RUN, tuple(
        PinnedRun(pin, its, name, is_same_run(pin.scenario, run.scenario))
        for (pin, its, *_), name in zip(pins, names, strict=True)
    )


def outcomes_of(run: Run, tick: int) -> dict[str, float]:
    """Over the run up to a tick; none if it has not got that far."""
    if run.recording.ticks <= tick:
        return {}
    events = [event for event in run.events if event.tick <= tick]
    trace = Trace(run.recording.until(tick), events, values_at(tick, run.scenario, run.cursor))
    return {outcome.name: float(outcome.measure(trace)) for outcome in run.cursor.scene.outcomes}
