"""A vehicle's rest as text or JSON, in the frame of the simulator that it is for."""

from typing import Any

from kinelab.app.commands import options
from kinelab.app.wording.gear import fuel_rows, rest_lines
from kinelab.physics.analysis.gear import GearReport, empty_and_full, is_jsbsim
from kinelab.physics.formats.jsbsim.units import shown_units, to_jsbsim
from kinelab.physics.formats.orbiter.frame import to_orbiter
from kinelab.physics.scenes.touchdown.loading import loaded_cg
from kinelab.physics.scenes.touchdown.table import retracted, struts_of, touchdown_points
from kinelab.physics.spec.params import Values

_FIGURES = ("mass", "gravity", "height", "pitch", "roll", "clearance", "tip_slope", "unstable_acceleration",
"supports", "grip", "start_drop", "start_tilt")  # fmt: skip


def as_json(values: Values, report: GearReport) -> dict[str, Any]:
    """In SI units."""
    points = [
        point._asdict() | {"position": to_orbiter(point.position), "depth": depth, "load": load}
        for point, depth, load in zip(report.points, report.depths, report.loads, strict=True)
    ]
    result = {**_figures(report), "frame": "orbiter", "points": points}
    if is_jsbsim(values):
        result |= {"frame": "jsbsim", "cg": to_jsbsim(loaded_cg(values).tolist(), values["datum"])}
        for row, point, given in zip(points, touchdown_points(values), struts_of(values), strict=True):
            strut = given.scaled(values["damping_scale"])
            row |= {"name": strut.name, "type": "BOGEY" if any(strut.axis) else "STRUCTURE"}
            row |= {"position": to_jsbsim(point.position, values["datum"]), "retracts": strut.retracts}
            row |= {"square": strut.square, "rebound": row["damping"], "square_rebound": strut.square}
            if strut.rebound >= 0:
                row |= {"rebound": strut.rebound, "square_rebound": strut.square_rebound}
    for name, each in empty_and_full(values).items():
        result[name] = {**_figures(each), "depths": each.depths, "loads": each.loads}
    return result


def _figures(report: GearReport) -> dict[str, Any]:
    modes = {name: mode._asdict() for name, mode in report.modes.items()}
    return {**{name: getattr(report, name) for name in _FIGURES}, "modes": modes, "warnings": report.warnings}


def describe(values: Values, report: GearReport) -> None:
    caption, rows = point_table(values, report)
    print(caption)
    options.print_table(rows, "  ")
    print()
    options.print_table([(line.label, str(line.value)) for line in rest_lines(report)], "  ")
    if both := empty_and_full(values):
        print()
        options.print_table([("Tanks", *both), *fuel_rows(both)], "  ")


def point_table(values: Values, report: GearReport) -> tuple[str, list[list[str]]]:
    """A caption, and rows of which the first is the headings."""
    return _jsbsim_table(values, report) if is_jsbsim(values) else _orbiter_table(report)


def _orbiter_table(report: GearReport) -> tuple[str, list[list[str]]]:
    caption = (
        f"{report.mass:g} kg under {report.gravity:g} m/s², in Orbiter's frame (x right, y up, z forward)"
    )
    rows = [["point", "x", "y", "z", "stiffness", "damping", "mu", "mu_lng", "depth mm", "load N"]]
    for n, point in enumerate(report.points):
        given = (f"{value:.6g}" for value in (*to_orbiter(point.position), *point[1:]))
        rows.append([str(n + 1), *given, f"{1000 * report.depths[n]:.1f}", f"{report.loads[n]:.1f}"])
    return caption, rows


def _jsbsim_table(values: Values, report: GearReport) -> tuple[str, list[list[str]]]:
    (length, per_length), force, spring, damper, mass = shown_units(values)
    cg = ", ".join(
        f"{part / per_length:.5g}" for part in to_jsbsim(loaded_cg(values).tolist(), values["datum"])
    )
    caption = (
        f"{report.mass / mass[1]:.6g} {mass[0]} under {report.gravity:g} m/s², with its CG at {cg} {length},"
        "\nin JSBSim's frame (x aft, y right, z up)"
    )
    rows = [["contact", "name", "x", "y", "z", "spring", "damping", "rebound", "travel", "load"]]
    rows.append(["", "", *[length] * 3, spring[0], damper[0], damper[0], length, force[0]])
    for n, (point, strut) in enumerate(zip(touchdown_points(values), struts_of(values), strict=True)):
        acting, rebound = report.points[n], strut.scaled(values["damping_scale"]).rebound
        cells = [f"{part / per_length:.6g}" for part in to_jsbsim(point.position, values["datum"])]
        cells += [
            f"{acting.stiffness / spring[1]:.6g}",
            "square" if strut.square else f"{acting.damping / damper[1]:.6g}",
        ]
        cells += [
            "square" if strut.square_rebound else "same" if rebound < 0 else f"{rebound / damper[1]:.6g}"
        ]
        travel = "stowed" if retracted(values)[n] else f"{report.depths[n] / per_length:.4g}"
        rows.append([str(n + 1), strut.name, *cells, travel, f"{report.loads[n] / force[1]:.1f}"])
    return caption, rows
