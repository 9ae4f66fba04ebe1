"""What a study may ask of a run: its scene's outcomes, and any channel's end, extremes and moments."""

from functools import partial

import numpy as np

from kinelab.physics.authoring.declarations import outcomes_of
from kinelab.physics.errors import InputError, unknown_name
from kinelab.physics.scenario import LONGEST_RUN, Scenario
from kinelab.physics.spec.outcomes import Outcome, Trace
from kinelab.physics.spec.params import number_within, plain_name

_SUMMARIES = ("final", "least", "most")


def moment_of(name: str) -> float | None:
    """The time in a name such as z@1.5."""
    _, at, time = name.partition("@")
    return number_within(f"the time of {name}", time, (0, LONGEST_RUN), "s") if at else None


def measure_named(scenario: Scenario, given: str) -> Outcome:
    """An outcome; final_, least_ or most_ before a channel; or CHANNEL@TIME. Its name is the usual form."""
    scene, name = scenario.definition, plain_name(given.partition("@")[0])
    outcomes = {outcome.name.lower(): outcome for outcome in scene.outcomes}
    time = moment_of(given)
    if name in outcomes and time is None:
        return outcomes[name]
    channels = {channel.name.lower(): channel for channel in scene.channels_for(scenario.values)}
    if time is not None:
        if name not in channels:
            raise unknown_name("channel", name, channels)
        found, unit, _ = channels[name]
        return Outcome(f"{found}@{time:.12g}", unit, f"`{found}` at {time:g} s", partial(_at, found, time))
    kind, _, rest = name.partition("_")
    if kind in _SUMMARIES and rest in channels:
        summaries = outcomes_of(object, [channels[rest]], ())  # as a user's scene has them
        return next(summary for summary in summaries if summary.name.startswith(kind))
    if name in channels:
        raise InputError(
            f"{name} is a channel, which has a value at every moment; "
            f"write final_{name}, least_{name}, most_{name}, or {name}@1.5 for its value at 1.5 s"
        )
    if kind in _SUMMARIES:
        raise unknown_name("channel", rest, channels)
    raise unknown_name("outcome", given, outcomes)


def _at(channel: str, time: float, run: Trace) -> float:
    return float(np.interp(time, run.history["time"], run.history[channel]))
