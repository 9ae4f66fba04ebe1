"""The flags that several commands take, each declared once so that it is spelt and explained alike."""

from argparse import ArgumentTypeError, _ActionsContainer
from pathlib import Path
from typing import Any

PLOT_FILE = "X.svg|X.png|X.pdf"


def add_duration(parser: _ActionsContainer, help: str, **options: Any) -> None:
    parser.add_argument("--duration", "--seconds", metavar="S", help=help, **options)


def add_json(parser: _ActionsContainer, what: str = "the result") -> None:
    parser.add_argument("--json", action="store_true", help=f"print {what} as JSON")


def add_csv(parser: _ActionsContainer, what: str) -> None:
    parser.add_argument("--csv", metavar="X.csv", type=Path, help=f"save {what}")


def add_plot(parser: _ActionsContainer, what: str) -> None:
    parser.add_argument("--plot", metavar=PLOT_FILE, type=_plot, help=f"save a plot of {what}")


def add_save(parser: _ActionsContainer, what: str) -> None:
    parser.add_argument("--save", metavar="X.toml", type=_scenario, help=f"save a scenario that plays {what}")


def add_seed(parser: _ActionsContainer, does: str, **options: Any) -> None:
    parser.add_argument("--seed", metavar="N", help=f"{does} (0); a scene's is --set seed=N", **options)


def add_workers(parser: _ActionsContainer) -> None:
    parser.add_argument("--jobs", metavar="N", help="runs at once (one a core)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def add_weight(parser: _ActionsContainer, usual_mass: str) -> None:
    parser.add_argument("--mass", metavar="KG", help=f"the whole mass ({usual_mass})")
    parser.add_argument("--gravity", metavar="M/S2", help="its acceleration (the source's, or 9.81)")


def _plot(name: str) -> Path:
    return _ending(name, (".svg", ".png", ".pdf"), "plots are SVG, PNG or PDF files")


def _scenario(name: str) -> Path:
    return _ending(name, (".toml",), "a scenario is a .toml file")


def _ending(name: str, suffixes: tuple[str, ...], rule: str) -> Path:
    if Path(name).suffix.lower() not in suffixes:
        raise ArgumentTypeError(f"{rule}, so end {name} with {' or '.join(suffixes)}")
    return Path(name)
