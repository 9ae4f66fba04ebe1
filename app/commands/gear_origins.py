"""What `kinelab gear` says of a vehicle's file: where each figure came from, and what else it offers."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from kinelab.app.commands import options
from kinelab.app.wording.origins import origin_rows, origins_of, point_origins
from kinelab.physics.formats.origins import Origin
from kinelab.physics.formats.vehicle_file import VehicleFile
from kinelab.physics.spec.params import Values


def with_origins(result: dict[str, Any], file: VehicleFile | None, values: Values) -> dict[str, Any]:
    if file is None:
        return result
    points = zip(result["points"], point_origins(file, values), strict=True)
    return result | {
        "points": [point | {"origin": asdict(origin)} for point, origin in points],
        "origins": {name: asdict(origin) for name, origin in origins_of(file, values).items()},
        "variants": {
            kind: [{"name": each.name, "about": each.about, "chosen": each.chosen} for each in offered]
            for kind, offered in file.variants.items()
        },
    }


def _runs(origins: list[Origin]) -> str:
    numbers = list(dict.fromkeys(origin.line for origin in origins))
    if not numbers[1:]:
        return f"line {numbers[0]}"
    unbroken = numbers == list(range(numbers[0], numbers[-1] + 1))
    return f"lines {numbers[0]} to {numbers[-1]}" if unbroken else f"lines {', '.join(map(str, numbers))}"


def describe(file: VehicleFile | None, values: Values) -> None:
    if file is None:
        return
    rows = origin_rows(file, values)
    lines = [origin for origin in point_origins(file, values) if origin.kind == "file"]
    if len(lines) == len(values["points"]) <= 30 and len({origin.file for origin in lines}) == 1:
        rows.insert(1, ("Their rows", f"{Path(lines[0].file).name}, {_runs(lines)}"))
    for kind, offered in file.variants.items():
        for variant in offered:
            if not variant.chosen:
                rows.append(("Or", f"--{kind} {variant.name.removesuffix(' kg')} ({variant.about})"))
    print()
    options.print_table([("Figure", "comes from"), *rows], "  ")
