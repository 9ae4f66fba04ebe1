"""A sweep's table summed up: each outcome's percentiles or probability, and what drives it."""

import re
from collections import Counter
from typing import TYPE_CHECKING, Any

import numpy as np

from kinelab.physics.analysis.drivers import effect_of
from kinelab.physics.analysis.estimates import CONFIDENCE, percentile_interval, probability_interval
from kinelab.physics.analysis.sweep_axes import Axis
from kinelab.physics.analysis.sweep_plan import OK
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.core.compiler import Array
from kinelab.physics.spec.params import Integer, Number

if TYPE_CHECKING:
    from kinelab.physics.analysis.sweeps import Table

PERCENTILES = (1, 5, 25, 50, 75, 95, 99)
_MOST_REASONS = 10

Summary = dict[str, Any]  # as JSON holds it; docs/odds.md lists the keys


def summarise(table: "Table") -> Summary:
    """Of the runs that are finished."""
    plan, statuses = table.plan, table.statuses
    finished, good = np.array([bool(s) for s in statuses]), np.array([s == OK for s in statuses])
    outside = np.zeros(len(statuses), bool)
    for axis, places in zip(plan.axes, plan.settings.T, strict=True):
        if isinstance(axis.param, Number):
            outside |= (places < axis.param.limits[0]) | (places > axis.param.limits[1])
    return {
        "scene": plan.trial.scenario.definition.name,
        "duration": plan.trial.ticks / TICKS_PER_SECOND,
        "vary": {axis.name: axis.text(plan.random is None) for axis in plan.axes},
        "seed": None if plan.random is None else plan.seed,
        "confidence": None if plan.random is None else CONFIDENCE,
        "runs": int(finished.sum()),
        "ok": int(good.sum()),
        "failed": int((finished & ~good).sum()),
        "out_of_range": int((finished & ~good & outside).sum()),
        "failures": _failures([status for status in statuses if status not in ("", OK)]),
        "doubts": dict(table.doubts),
        "outcomes": {
            outcome.name: _outcome(table, column, good, int(finished.sum()))
            for column, outcome in enumerate(plan.trial.outcomes)
        },
    }


def is_seed(axis: Axis) -> bool:
    """Neighbouring seeds have nothing in common, so no curve can show their effect."""
    return isinstance(axis.param, Integer) and "seed" in axis.name.split("_")


def _failures(statuses: list[str]) -> list[dict[str, Any]]:
    """Those that differ only in their figures count as one reason."""
    kinds = [re.sub(r"-?\d[\d.,]*(e[-+]?\d+)?", "", status) for status in statuses]
    examples = dict(zip(reversed(kinds), reversed(statuses), strict=True))
    return [
        {"runs": count, "example": examples[kind]}
        for kind, count in Counter(kinds).most_common(_MOST_REASONS)
    ]


def _outcome(table: "Table", column: int, good: Array, runs: int) -> Summary:
    plan, unit = table.plan, table.plan.trial.outcomes[column].unit
    rows = np.flatnonzero(good & np.isfinite(table.outcomes[:, column]))
    values, sampled = table.outcomes[rows, column], plan.random is not None
    result: Summary = {"unit": unit, "runs": len(rows), "undefined": int(good.sum()) - len(rows)}
    if not len(rows):
        return result
    if not unit and np.isin(values, (0, 1)).all():
        result |= _probability(values, runs - len(rows), sampled)
    else:
        result |= _spread(np.sort(values), runs - len(rows), sampled)
    for key, row in (("lowest", rows[values.argmin()]), ("highest", rows[values.argmax()])):
        setting = dict(zip(plan.trial.names, plan.setting(row), strict=True))
        result[key] = {"value": float(table.outcomes[row, column]), "row": int(row), "params": setting}
    return result | _drivers(plan.axes, plan.settings[rows], values)


def _probability(values: Array, unknown: int, sampled: bool) -> Summary:
    times, count = int(values.sum()), len(values)
    return {
        "times": times,
        "probability": times / count,
        "interval": probability_interval(times, count) if sampled else None,
        "interval_with_failed": probability_interval(times, count, unknown) if sampled else None,
    }


def _spread(ordered: Array, unknown: int, sampled: bool) -> Summary:
    percentiles = {
        str(percent): {
            "value": float(np.percentile(ordered, percent)),
            "interval": percentile_interval(ordered, percent / 100) if sampled else None,
            "interval_with_failed": percentile_interval(ordered, percent / 100, unknown) if sampled else None,
        }
        for percent in PERCENTILES
    }
    size = float(np.abs(ordered).max()) or 1.0  # so that no square overflows
    deviation = size * float((ordered / size).std(ddof=1)) if len(ordered) > 1 else None
    return {"mean": size * float((ordered / size).mean()), "sd": deviation, "percentiles": percentiles}


def _drivers(axes: tuple[Axis, ...], settings: Array, values: Array) -> Summary:
    drivers: list[dict[str, Any]] = []
    for axis, places in zip(axes, settings.T, strict=True):
        effect = effect_of(places, values, axis.numeric and not is_seed(axis))
        share, trend = effect or (None, "unknown" if np.ptp(values) else "none")
        drivers.append({"name": axis.name, "share": share, "trend": trend})
    drivers.sort(key=lambda driver: (driver["trend"] in ("none", "unknown"), -(driver["share"] or 0)))
    shares = [driver["share"] for driver in drivers if driver["share"] is not None]
    return {"drivers": drivers, "unexplained": max(1 - sum(shares), 0.0) if shares else None}
