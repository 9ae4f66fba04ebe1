"""A vehicle's rest in words."""

import re
from collections.abc import Mapping

from kinelab.physics.analysis.gear import GearReport
from kinelab.physics.rounding import significant
from kinelab.physics.scenes.touchdown.readouts import mode_lines
from kinelab.physics.spec.scene import Readout


def rest_lines(report: GearReport) -> list[Readout]:
    if report.pitch is None or report.roll is None:
        return []
    lines = [
        Readout("CG height", f"{report.height:.3f} m"),
        Readout("Resting pitch", f"{round(report.pitch, 2) + 0:.2f}°", help="Positive with the nose up."),
        Readout(
            "Resting roll", f"{round(report.roll, 2) + 0:.2f}°", help="Positive with the right side down."
        ),
    ]
    if report.clearance is not None:
        gap = round(1000 * report.clearance)
        where = f"{abs(gap)} mm {'above' if gap > 0 else 'in'} the ground" if gap else "on the ground"
        lines.append(Readout("Mesh", where, help="Its lowest point, at rest."))
    return [
        *lines,
        *mode_lines(report.modes),
        Readout(
            "Tips over at",
            f"a slope of {report.tip_slope:.1f}°",
            help="In its weakest direction. Soft springs tip it sooner.",
        ),
        *_orbiter_lines(report),
    ]


def _orbiter_lines(report: GearReport) -> list[Readout]:
    lines = []
    if report.unstable_acceleration is not None:
        help = "The time acceleration at which its step gets too long, at 60 frames a second."
        figure = f"×{significant(report.unstable_acceleration, 2):g} (estimate)"
        lines.append(Readout("Orbiter unstable from", figure, help=help))
    if report.grip is not None and report.grip < 0.995:
        help = "Orbiter's friction stops growing at a depth of 0.1 m."
        lines.append(Readout("Grip in Orbiter", f"{report.grip:.0%} of mu", help=help))
    drop, tilt = report.start_drop or 0.0, report.start_tilt or 0.0
    if abs(drop) > 0.01 or tilt > 0.5:
        help = "Orbiter poses a vessel that starts landed on its first three springs alone, until it moves."
        figure = f"{abs(1000 * drop):.0f} mm {'low' if drop > 0 else 'high'}, {tilt:.1f}° off"
        lines.append(Readout("Starts landed", figure, help=help))
    return lines


def fuel_rows(reports: Mapping[str, GearReport]) -> list[tuple[str, ...]]:
    """A label and a cell for each report, as from `empty_and_full`."""

    def cells(report: GearReport) -> list[str]:
        if report.pitch is None:
            return [f"{report.mass:.6g} kg", "no rest", "", "", ""]
        heave, deepest = report.modes["heave"], max(report.depths[number - 1] for number in report.supports)
        return [
            f"{report.mass:.6g} kg",
            f"{1000 * deepest:.1f} mm",
            f"{round(report.pitch, 2) + 0:.2f}°",
            f"{heave.frequency:.2f} Hz",
            f"{heave.damping_ratio:.2f}",
        ]

    labels = ("Mass", "Deepest leg", "Pitch", "Heave", "Its ratio")
    return list(zip(labels, *map(cells, reports.values()), strict=True))


def fuel_warnings(report: GearReport, reports: Mapping[str, GearReport]) -> list[str]:
    """The kinds of warning that only empty or full tanks bring."""

    def kind(warning: str) -> str:
        return re.sub(r"[\d.]", "", warning)

    known = set(map(kind, report.warnings))
    return [
        f"With {name} tanks: {warning}"
        for name, other in reports.items()
        for warning in other.warnings
        if kind(warning) not in known
    ]
