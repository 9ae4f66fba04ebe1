"""Finds a hull's righting arms and stable attitudes. Heel is about x, with the hull free to sink and trim."""

import json
import math
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from kinelab.app.commands import mesh_options, options
from kinelab.app.wording.hydro import stability_lines
from kinelab.physics import InputError, hydro
from kinelab.physics.analysis.flotation import MOST_ANGLES, Balance, Stability
from kinelab.physics.formats.csv_file import write_csv
from kinelab.physics.spec.params import number_within

_KEYWORDS = ("mass", "density", "cg", "water_density", *mesh_options.KEYWORDS)


def add_arguments(parser: ArgumentParser) -> None:
    help = "a mesh file; box, cylinder, sphere or boat; or a scenario (the crew module)"
    parser.add_argument("mesh", metavar="MESH", nargs="?", help=help)
    parser.add_argument(
        "--mass", metavar="KG", help="the body's mass (half that of the water it can displace)"
    )
    parser.add_argument("--density", metavar="KG/M3", help="the mass, as a density of the solid")
    parser.add_argument(
        "--cg", metavar="X,Y,Z", help="in the mesh's own coordinates, before --scale (the centroid)"
    )
    parser.add_argument("--water-density", metavar="D", help="in kg/m³ (1025)")
    mesh_options.add_arguments(parser)
    parser.add_argument(
        "--angles", metavar="FROM:TO:STEP", default="0:180:5", help="of heel, in degrees (0:180:5)"
    )
    parser.add_argument("--csv", metavar="PATH", type=Path, help="save the curve")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    options.add_set(parser)


def execute(arguments: Namespace) -> None:
    given = options.keywords(arguments, "hydro", ("hull", "angles"))
    given |= {name: getattr(arguments, name) for name in _KEYWORDS if getattr(arguments, name) is not None}
    with options.reading_for(arguments.csv):
        result = hydro(arguments.mesh, angles=_angles(arguments.angles), **given)
    for note in result.notes:
        options.warn(note)
    if arguments.csv:
        write_csv(arguments.csv, Balance._fields, result.curve)
    if arguments.json:
        lists = {name: [row._asdict() for row in getattr(result, name)] for name in ("curve", "equilibria")}
        print(json.dumps(asdict(result) | lists))
    else:
        _describe(result, with_curve=not arguments.csv)


def _angles(text: str) -> list[float]:
    parts = text.split(":")
    if len(parts) != 3:
        raise InputError(f"--angles {text}: write it as FROM:TO:STEP, such as 0:180:5")
    start = number_within("--angles FROM", parts[0], (-360, 360), "°")
    stop = number_within("--angles TO", parts[1], (start, 360), "°")
    step = number_within("--angles STEP", parts[2], (max((stop - start) / (MOST_ANGLES - 1), 1e-9), 720), "°")
    return [round(start + n * step, 9) for n in range(math.floor((stop - start) / step + 1e-9) + 1)]


def _describe(result: Stability, with_curve: bool) -> None:
    print(f"At {result.mass:g} kg it {result.verdict}.")
    balances = (f"{point.heel:.1f}° {'stable' if point.stable else 'tipping'}" for point in result.equilibria)
    rows = [(line.label, str(line.value)) for line in stability_lines(result)]
    rows.append(("Balances", ", ".join(balances) or "at every heel"))
    options.print_table(rows, "  ")
    if with_curve:
        lines = (
            (f"{row.heel:6g}", f"{round(row.gz, 4) + 0:8.4f}", f"{round(row.trim, 2) + 0:7.2f}")
            for row in result.curve
        )
        print()
        options.print_table([("heel °", "    GZ m", " trim °"), *lines], "  ")
