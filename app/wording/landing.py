"""A landing test in words."""

from collections.abc import Mapping

from kinelab.physics.analysis.landing import Hardest, Landing, end_of_travel
from kinelab.physics.spec.params import Values
from kinelab.physics.spec.scene import Readout


def verdict(landing: Landing) -> str:
    return "It survives." if landing.survives else " ".join(("It does not survive.", *landing.failures))


def landing_lines(landing: Landing) -> list[Readout]:
    strike = {True: "yes", False: "no", None: "no point there to tell"}[landing.tail_strike]
    stop = "does not stop" if landing.stopping_distance is None else f"{landing.stopping_distance:.1f} m"
    return [
        Readout(
            "Peak g", f"{landing.peak_g:.2f} g", help="As an occupant at the CG feels it, with the lift."
        ),
        Readout(
            "Bounce",
            f"{landing.bounce:.3f} m",
            help="The widest gap under its lowest point, after the touch.",
        ),
        Readout("Tail strike", strike, help="Whether a point of the hull behind the CG touched."),
        Readout("Tips over", "yes" if landing.tipped_over else "no", help="By 60° from how it stands."),
        Readout(
            "Stopping distance",
            "none" if landing.tipped_over else stop,
            help="Over the ground, with no air drag.",
        ),
    ]


def leg_rows(landing: Landing) -> list[tuple[str, ...]]:
    """Under a row of headings."""
    rows: list[tuple[str, ...]] = [("point", "role", "peak travel mm", "peak load N")]
    rows += [
        (leg.name.removeprefix("point "), leg.role, f"{1000 * leg.peak_travel:.1f}", f"{leg.peak_load:.1f}")
        for leg in landing.points
        if leg.role == "support" or leg.peak_travel
    ]
    return rows


def hardest_text(hardest: Hardest) -> str:
    why = " ".join(hardest.failures)
    why = why[:1].lower() + why[1:]
    if hardest.sink_rate is None:
        return f"It survives no sink rate on this approach. Even at 0 m/s: {why}"
    if not why:
        return f"Nothing fails up to {hardest.sink_rate:g} m/s, where the search ends. Set a limit."
    return f"The hardest landing that it survives is {hardest.sink_rate:.2f} m/s. Past that, {why}"


def survival_rule(values: Values, limits: Mapping[str, float]) -> str:
    travel = min(filter(None, (limits["max_travel"], end_of_travel(values))), default=0)
    rules = ["stays upright", "keeps its hull off the ground"]
    rules += [f"feels {limits['max_g']:g} g at most"] * bool(limits["max_g"])
    rules += [f"has no leg travel over {travel:g} m"] * bool(travel)
    rules += [f"has no leg bear over {limits['max_load']:g} N"] * bool(limits["max_load"])
    return f"Surviving means that it {', '.join(rules[:-1])} and {rules[-1]}. Breaking is not modelled."
