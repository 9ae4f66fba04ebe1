"""A hull's stability in words."""

from kinelab.physics.analysis.criteria import Criterion
from kinelab.physics.analysis.flotation import Stability
from kinelab.physics.analysis.heeling import SIDES, Equilibrium
from kinelab.physics.analysis.rests import Rest
from kinelab.physics.rounding import significant
from kinelab.physics.spec.scene import Readout

REST_HEADINGS = ("rests at", "heel", "trim", "to leave")
CRITERION_HEADINGS = ("criterion", "value", "least", "margin", "")
CRITERIA = {
    "area_to_30": "Area to 30°",
    "area_to_40": "Area to 40°",
    "area_30_to_40": "Area 30° to 40°",
    "arm_from_30": "Arm from 30°",
    "peak_heel": "Heel of the peak",
    "gm": "GM",
}


def _metres(length: float, digits: int = 4) -> str:
    return f"{round(length, 7) + 0:.{digits}g} m"


def _degrees(angle: float) -> str:
    return f"{round(angle, 1) + 0:.1f}°"


def other_side(result: Stability) -> str:
    return next(side for side in SIDES if side != result.side)


def headline(result: Stability) -> str:
    loaded = f"Loaded as {result.condition}, at" if result.condition else "At"
    return f"{loaded} {result.mass:g} kg it {result.verdict}."


def stability_lines(result: Stability) -> list[Readout]:
    lines = [
        Readout("Draft", _metres(result.draft), help="Depth of the lowest point, upright."),
        Readout("Displaced volume", f"{result.volume:.5g} m³"),
        Readout(
            "Reserve buoyancy",
            f"{result.reserve:.4g} m³, {result.reserve / result.volume:.0%}",
            help="The volume above the water, and its share of the volume below.",
        ),
        Readout("Metacentric height", _metres(result.gm), help="The curve's slope at 0°, a radian."),
    ]
    if result.cg_rise is not None:
        help = "Before a rest appears, vanishes, splits or merges."
        # For a hull that can already capsize, the figure is no margin of safety.
        label = "The CG may rise" if result.cg_drop is None else "Rests change if the CG rises"
        lines.append(Readout(label, _metres(result.cg_rise, 3), help=help))
    if result.cg_drop is not None:
        help = "To leave one rest, near upright."
        lines.append(Readout("To self-right, lower it", _metres(result.cg_drop, 3), help=help))
    return lines


def design_lines(result: Stability) -> list[Readout]:
    """Those of a designer's figures that the hull has."""
    along, across, up = result.cg
    lines = [Readout("CG above the keel", _metres(up)), Readout("CG from the stern", _metres(along))]

    def add(label: str, text: str, help: str = "") -> None:
        lines.append(Readout(label, text, help=help))

    if abs(across) >= 5e-5:
        add(f"CG to {'port' if across > 0 else 'starboard'}", _metres(abs(across)))
    if result.gm_longitudinal is not None:
        add("Longitudinal GM", _metres(result.gm_longitudinal), "The metacentric height in trim, upright.")
    if result.trim is not None and result.draft_aft is not None and result.draft_fore is not None:
        drafts = f"{result.draft_aft:.3f}, {result.draft_fore:.3f} m"
        add("Draft aft, forward", drafts, "At the ends, upright, from the level of the keel's lowest point.")
        by = f"{abs(result.draft_fore - result.draft_aft):.3f} m, {abs(result.trim):.2f}°"
        if abs(result.trim) < 0.005:
            add("Trim", "level")
        else:
            add(f"Trim by the {'bow' if result.trim > 0 else 'stern'}", by)
    if result.freeboard is not None:
        add("Freeboard", _metres(result.freeboard), "Of the deck's lower edge amidships, at rest.")
    if result.largest_arm is not None:
        side = f" to {result.worse_side}" if result.worse_side else ""
        add(f"Largest arm{side}", f"{_metres(result.largest_arm, 3)} at {result.largest_arm_heel:.0f}°")
    if result.vanishing_angle is not None:
        add("Vanishing angle", _degrees(result.vanishing_angle), "Beyond it the hull capsizes.")
    for name, heel, to in result.openings:
        under = "never" if heel is None else f"at {_degrees(heel)} to {to}" if heel else "upright"
        add(f"{name} floods", under, "The heel at which this opening goes under.")
    return lines


def balance_lines(result: Stability) -> list[tuple[str, str]]:
    def listed(points: tuple[Equilibrium, ...]) -> str:
        words = (f"{heel:.1f}° {'stable' if stable else 'tipping'}" for heel, stable in points)
        return ", ".join(words) or ("at every heel" if result.neutral else "none")

    if not result.worse_side:
        return [("Balances", listed(result.equilibria))]
    return [
        (f"Balances to {result.side}", listed(result.equilibria)),
        (f"Balances to {other_side(result)}", listed(result.other_equilibria)),
    ]


def energy_text(joules: float | None) -> str:
    if joules is None:
        return "no other"
    size, unit = next((each for each in ((1e6, "MJ"), (1e3, "kJ")) if joules >= each[0]), (1, "J"))
    return f"{significant(joules / size, 3):g} {unit}"


def rest_cells(rest: Rest) -> tuple[str, ...]:
    tilt = _degrees(rest.tilt) + ", a ring" * rest.ring
    return tilt, _degrees(rest.heel), _degrees(rest.trim), energy_text(rest.energy)


def criterion_cells(criterion: Criterion) -> tuple[str, ...]:
    name, value, least, margin, unit, passes = criterion
    decimals = 1 if unit == "°" else 3
    figures = (f"{round(value, decimals) + 0:.{decimals}f}", f"{least:g}", f"{margin:+.{decimals}f}")
    return f"{CRITERIA[name]} ({unit})", *figures, "passes" if passes else "FAILS"


def criteria_summary(result: Stability) -> str:
    if not result.criteria:
        return "The IMO's general criteria do not apply to a hull that has no upright waterline to return to."
    failed = sum(not criterion.passes for criterion in result.criteria)
    outcome = {0: "It meets", len(result.criteria): "It fails all"}.get(failed, f"It fails {failed} of")
    highest = (
        "No CG above the keel passes."
        if result.highest_cg is None
        else f"The highest CG that passes is {_metres(result.highest_cg)} above the keel."
    )
    return f"{outcome} the IMO's six general criteria (2008 Intact Stability Code). {highest}"
