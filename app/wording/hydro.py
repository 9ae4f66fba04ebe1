"""A hull's stability in words."""

from kinelab.physics.analysis.flotation import Stability
from kinelab.physics.spec.scene import Readout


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
