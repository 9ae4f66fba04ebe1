"""The --report flag that the commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import TYPE_CHECKING

from kinelab.app.commands import options
from kinelab.physics.formats.report_file import REPORT_SUFFIXES

if TYPE_CHECKING:
    from kinelab.app.output.report import Report


def add_argument(parser: ArgumentParser) -> None:
    """The command names `arguments.report` among its outputs, so that no input is written over."""
    help = "save a page with the answer, plots, inputs, the model's limits and the scenario"
    parser.add_argument("--report", metavar="X.html", type=_page, help=help)


def write(report: "Report", path: Path) -> None:
    from kinelab.app.output.report import write_report

    for note in write_report(report, path):
        options.warn(note)


def _page(name: str) -> Path:
    if Path(name).suffix.lower() not in REPORT_SUFFIXES:
        raise ArgumentTypeError(f"a report is a web page, so end {name} with .html")
    return Path(name)
