"""The flags of `kinelab gear` that change the user's own file, in any format that has a writer."""

import sys
from argparse import ArgumentParser, Namespace

from kinelab.app.commands import options
from kinelab.physics import InputError
from kinelab.physics.formats.vehicle_file import VehicleFile
from kinelab.physics.spec.params import Values


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--diff", action="store_true", help="show what --write would change")
    help = "change the numbers that moved in FILE itself, and keep a backup"
    parser.add_argument("--write", action="store_true", help=help)


def write_back(file: VehicleFile | None, values: Values, arguments: Namespace) -> None:
    if arguments.export:
        raise InputError("--export prints a new table, and --diff and --write change your own; keep one")
    if file is None:
        raise InputError(
            f"{arguments.file} is not a simulator's file, so there is none to change; use --export"
        )
    stream = sys.stderr if arguments.json else sys.stdout
    rewrite = file.rewrite(values)
    diff = rewrite.diff()
    print(diff, end="", file=stream)
    for note in rewrite.notes:
        options.warn(note)
    if not (diff or rewrite.by_hand):
        print("No number has moved, so there is nothing to write.", file=stream)
    elif arguments.write:
        for path, backup in rewrite.write().items():
            print(f"Wrote {path}, and read it again to prove it. The old file is {backup.name}.", file=stream)
    else:
        for change in rewrite.by_hand:
            options.warn(str(change))
