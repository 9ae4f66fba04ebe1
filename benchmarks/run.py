"""Times Kinelab beside its baselines: python benchmarks/run.py [SUITE ...]

A suite is a file bench_NAME.py in this folder, whose `measure()` yields `harness.Result` rows.
"""

import argparse
import importlib
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness import Result

HEADINGS = ("work", "ours", "baseline", "its figure", "ratio", "target", "result")


def suite_names() -> list[str]:
    return sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))


def figure(number: float) -> str:
    return f"{float(f'{number:.3g}'):,g}"


def duration(seconds: float) -> str:
    size, unit = (1e-6, "µs") if seconds < 1e-3 else (1e-3, "ms") if seconds < 1 else (1, "s")
    return f"{figure(seconds / size)} {unit}"


def cells(result: Result) -> tuple[str, ...]:
    gain = result.baseline / result.ours
    ratio = f"{figure(gain)}× faster" if gain >= 1 else f"{figure(1 / gain)}× slower"
    target = f"{figure(result.faster)}× faster" if result.faster else ""
    target = f"at most {result.slower:,g}× slower" if result.slower else target
    verdict = "" if result.met is None else "met" if result.met else "missed"
    if result.unit == "MB":
        ratio, target = f"{1 / gain:.2f}×", target.removesuffix(" slower")
    shown = duration if result.unit == "s" else lambda size: f"{figure(size / 1e6)} MB"
    return (
        result.work,
        shown(result.ours),
        result.baseline_name,
        shown(result.baseline),
        ratio,
        target,
        verdict,
    )


def table(results: list[Result]) -> str:
    rows = [HEADINGS, *map(cells, results)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, tuple("-" * width for width in widths))
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def measured(name: str) -> list[Result]:
    print(f"measuring {name}", file=sys.stderr)
    try:
        return list(importlib.import_module(f"bench_{name}").measure())
    except ModuleNotFoundError as error:
        print(f"skipped {name}: it needs {error.name}; install the bench group", file=sys.stderr)
        return []


def main() -> None:
    known = suite_names()
    parser = argparse.ArgumentParser(description="Times Kinelab beside its baselines.")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"{', '.join(known)}; all by default")
    chosen = parser.parse_args().suites or known
    if unknown := [name for name in chosen if name not in known]:
        parser.error(f"unknown suite {unknown[0]!r}; choose from {', '.join(known)}")
    if len(chosen) == 1:
        print(table(measured(chosen[0])))
        return
    # Each suite gets a fresh process, so that none inherits another's memory, threads or OpenGL context.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        print(table([result for results in pool.map(measured, chosen) for result in results]))


if __name__ == "__main__":
    main()
