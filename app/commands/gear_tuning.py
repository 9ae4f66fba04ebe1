"""The flags of `kinelab gear` and `kinelab land` that tune a vehicle."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from kinelab.physics import InputError, Scenario, plan_tuning
from kinelab.physics.analysis.tuning import USUAL_RATIO

_WAYS = {
    "keep_points": "tune the springs alone, and leave the points where they are",
    "empty_and_full": "tune for both: the travel is that with full tanks",
    "move_far": "move the supports even if that is far, as to a mesh whose gear is stowed",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--travel", metavar="M", help="tune the supports to rest this deep")
    parser.add_argument(
        "--damping-ratio", metavar="Z", help=f"and to this true ratio in heave ({USUAL_RATIO})"
    )
    for name, help in _WAYS.items():
        parser.add_argument(_flag(name), action="store_true", help=help)


def tuned(scenario: Scenario, arguments: Namespace) -> Scenario:
    """With the tuning's warnings among its notes."""
    ways = {name: getattr(arguments, name) for name in _WAYS}
    if arguments.travel is None:
        for name in ("damping_ratio", *ways):
            if getattr(arguments, name) not in (None, False):
                raise InputError(f"{_flag(name)} needs a travel to tune for; add --travel M")
        return scenario
    ratio = USUAL_RATIO if arguments.damping_ratio is None else arguments.damping_ratio
    values = scenario.values
    plan = plan_tuning(values, arguments.travel, ratio, **ways)
    notes = list(plan.warnings)
    if plan.held_back:
        notes[0] += " --move-far moves them all the way."
    if values["fuel_mass"] and values["fuel"] < 1 and not arguments.empty_and_full:
        notes.append(
            f"It is tuned with its tanks {values['fuel']:.0%} full; --empty-and-full tunes for both."
        )
    return replace(scenario.with_params(plan.changes), notes=(*scenario.notes, *notes))


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
