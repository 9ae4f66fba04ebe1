"""A sweep's summary in words."""

from collections.abc import Sequence

from kinelab.app.wording.labels import label_for, titled, with_unit
from kinelab.app.wording.limits import FLAT_SLAM
from kinelab.app.wording.outcomes import figure
from kinelab.physics.analysis.estimates import runs_to_bound
from kinelab.physics.analysis.summary import Summary

_TRENDS = {"rises": "raises it", "falls": "lowers it", "mixed": "either way", "differs": "by its value"}
_SHOWN = ("5", "50", "95")
_NOTABLE = 0.1  # of the variance, left unexplained


def percent(share: float) -> str:
    """Never 0% or 100% for what is neither."""
    digits = next((n for n in range(2, 9) if figure(100 * share, n) != "100"), 3)
    return f"{figure(100 * share, digits)}%"


def chance_text(outcome: Summary) -> str:
    """The interval allows for any failed runs."""
    text, ends = percent(outcome["probability"]), outcome["interval_with_failed"]
    return f"{text} ({percent(ends[0])} to {percent(ends[1])})" if ends else text


def percentile_text(outcome: Summary, which: str, unit: str = "") -> str:
    found = outcome["percentiles"][which]
    text = with_unit(figure(found["value"], 3), unit)
    if not found["interval_with_failed"] or outcome["sd"] == 0:
        return text
    low, high = ("?" if end is None else figure(end, 3) for end in found["interval_with_failed"])
    return f"{text} ({low} to {high})"


def drivers_text(outcome: Summary) -> str:
    drivers = outcome.get("drivers", ())
    parts = [
        f"{d['name']} {_share(d['share'])}, {_TRENDS[d['trend']]}" for d in drivers if d["trend"] in _TRENDS
    ]
    if not drivers or outcome["lowest"]["value"] == outcome["highest"]["value"]:
        return "the same in every run" if drivers else ""
    if outcome["unexplained"] is None:
        return "these runs cannot tell"
    if not parts:
        return "no one input stands out"
    if outcome["unexplained"] >= _NOTABLE:
        unknown = [driver["name"] for driver in drivers if driver["trend"] == "unknown"]
        parts.append(f"the rest{f' (with {unknown[0]})' if unknown else ''} {outcome['unexplained']:.0%}")
    return "; ".join(parts)


def _share(share: float) -> str:
    return f"{share:.0%}" if share >= 0.005 else "under 1%"


def count_text(summary: Summary) -> str:
    runs, seconds = summary["runs"], summary["duration"]
    how = "on a grid" if summary["seed"] is None else f"at random, with seed {summary['seed']}"
    return f"{runs:,} run{'s' * (runs != 1)} of {seconds:g} s {how}; {summary['failed'] or 'none'} failed."


def headline(summary: Summary) -> str:
    """Each probability, and the upper tail of the loads or else of the first other outcome."""
    outcomes = summary["outcomes"].items()
    parts = [f"{label_for(name)}: {chance_text(o)} of runs." for name, o in outcomes if "probability" in o][
        :3
    ]
    spread = sorted(
        ((name, o) for name, o in outcomes if o.get("sd")), key=lambda item: item[1]["unit"] != "g"
    )
    for name, outcome in spread[:1]:
        parts.append(
            f"{label_for(name)}: 95% of runs are at or under "
            f"{percentile_text(outcome, '95', outcome['unit'])}."
        )
    return " ".join(parts) or (
        "No outcome changes from run to run." if summary["ok"] else "Every run failed."
    )


def tables(summary: Summary) -> list[list[Sequence[str]]]:
    """Of the probabilities, the percentiles and the drivers, each under its headings."""
    outcomes = summary["outcomes"].items()
    chances = [
        (label_for(n), f"{o['times']:,} of {o['runs']:,}", chance_text(o))
        for n, o in outcomes
        if "times" in o
    ]
    spreads = [
        (
            titled(name, o["unit"]),
            *(percentile_text(o, which) for which in _SHOWN),
            figure(o["highest"]["value"], 3),
        )
        for name, o in outcomes
        if "percentiles" in o
    ]
    driven = [(label_for(name), drivers_text(o)) for name, o in outcomes if o["runs"]]
    headed: list[tuple[Sequence[str], Sequence[Sequence[str]]]] = [
        (("Outcome", "Runs", "Share" if summary["seed"] is None else "Chance"), chances),
        (("Outcome", "5th percentile", "Median", "95th percentile", "Highest"), spreads),
        (("Outcome", "What drives it, by share of its variance"), driven),
    ]
    return [[headings, *rows] for headings, rows in headed if rows]


def interval_note(summary: Summary) -> str:
    if summary["seed"] is None:
        return "These describe the grid's runs, and are no estimate of chance."
    note = "In brackets is the 95% confidence interval"
    note += ", whatever the failed runs would have come to." if summary["failed"] else "."
    percentiles = [
        outcome["percentiles"] for outcome in summary["outcomes"].values() if outcome.get("sd", 0) != 0
    ]
    if any(None in each[which]["interval_with_failed"] for each in percentiles for which in _SHOWN):
        needed = runs_to_bound(0.95)
        why = f"that takes {needed} runs" if summary["runs"] < needed else "too many runs have no value"
        note += f" A ? is an end that cannot be bounded: {why}."
    return note


def warnings_of(summary: Summary) -> list[str]:
    found, runs = [], summary["runs"]
    if failed := summary["failed"]:
        outside = summary["out_of_range"]
        drawn = f", {outside:,} of them from values outside a parameter's limits" * bool(outside)
        found.append(f"{failed:,} of {runs:,} runs failed{drawn}. The figures are those of the rest.")
        found += [f"{each['runs']:,} failed like this: {each['example']}" for each in summary["failures"][:3]]
        if outside and any(text.startswith("normal(") for text in summary["vary"].values()):
            found.append("To keep draws within limits on purpose, use normal(MEAN,SD,FROM,TO) or lognormal.")
    found += [
        f"{name} has no value in {outcome['undefined']:,} runs, which count as failed for it."
        for name, outcome in summary["outcomes"].items()
        if outcome["undefined"]
    ]
    return found + doubt_warnings(summary["doubts"])


def doubt_warnings(doubts: dict[str, int]) -> list[str]:
    slams = doubts.get("flat_slam", 0)
    return [f"In {slams:,} of the runs just made: {FLAT_SLAM}"] if slams else []
