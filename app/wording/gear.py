"""A vehicle's rest in words."""

from kinelab.physics.analysis.gear import GearReport
from kinelab.physics.rounding import significant
from kinelab.physics.scenes.touchdown.readouts import mode_lines
from kinelab.physics.spec.scene import Readout


def rest_lines(report: GearReport) -> list[Readout]:
    if report.pitch is None or report.roll is None or report.unstable_acceleration is None:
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
        Readout(
            "Orbiter unstable from",
            f"×{significant(report.unstable_acceleration, 2):g} (estimate)",
            help="The time acceleration at which its step gets too long, at 60 frames a second.",
        ),
    ]
