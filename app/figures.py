"""Names and results in words, for the panels and the commands alike."""

from collections.abc import Iterable

from kinelab.physics.analysis.flotation import Stability
from kinelab.physics.analysis.gear import GearReport
from kinelab.physics.rounding import significant
from kinelab.physics.scenes.touchdown.readouts import mode_lines
from kinelab.physics.spec.scene import Readout


def label_for(name: str) -> str:
    words = name.replace("_", " ").replace(".", " ").capitalize()
    return words.replace("Cg ", "CG ").replace("Mu lng", "Mu along")


def titled(name: str, unit: str) -> str:
    return f"{label_for(name)} ({unit})" if unit else label_for(name)


def size_text(size: Iterable[float]) -> str:
    return " × ".join(f"{significant(side, 3):g}" for side in size) + " m"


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


def stability_lines(result: Stability) -> list[Readout]:
    lines = [
        Readout("Draft", f"{result.draft:.4g} m", help="Depth of the lowest point, upright."),
        Readout("Displaced volume", f"{result.volume:.5g} m³"),
        Readout(
            "Reserve buoyancy",
            f"{result.reserve:.4g} m³, {result.reserve / result.volume:.0%}",
            help="The volume above the water, and its share of the volume below.",
        ),
        Readout("Metacentric height", f"{result.gm:.4g} m", help="The curve's slope at 0°, a radian."),
    ]
    if result.cg_rise is not None:
        lines.append(
            Readout("The CG may rise", f"{result.cg_rise:.3g} m", help="Before the stable attitudes change.")
        )
    if result.cg_drop is not None:
        lines.append(
            Readout(
                "To self-right, lower it", f"{result.cg_drop:.3g} m", help="To right itself from any tilt."
            )
        )
    return lines
