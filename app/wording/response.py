"""A response to a road or to waves, in words and rows."""

import math

from kinelab.physics import Response
from kinelab.physics.analysis.response.linear import MOTIONS
from kinelab.physics.analysis.response.steady import SteadyRun

AXES = {"road": ("frequency", "speed"), "waves": ("period", "frequency")}
UNITS = {"frequency": "Hz", "speed": "m/s", "period": "s"}
_MEANINGS = {
    "m/m": "The CG's amplitude over that of the {}.",
    "°/cm": "Degrees of amplitude for each centimetre of the {}'s.",
    "°/°": "Its amplitude over the steepest slope of the {}.",
}
_NOTICEABLE = 1.05  # a peak without drag, over the same with it


def headline(result: Response) -> str:
    where = "On a sine road" if result.kind == "road" else "In regular waves"
    return f"{where} {result.height:.3g} m from crest to trough"


def meaning(result: Response, motion: str) -> str:
    return _MEANINGS[result.units[motion]].format(result.kind)


def place_text(result: Response, frequency: float, against: str) -> str:
    return f"{result.place(frequency, against):.3g} {UNITS[against]}"


def both_places(result: Response, frequency: float) -> str:
    return ", ".join(place_text(result, frequency, against) for against in AXES[result.kind])


def mode_text(result: Response, motion: str, against: str) -> str:
    natural, ratio = result.modes[motion]
    return f"{place_text(result, natural, against)}, ratio {ratio:.3f}" if natural else "nothing restores it"


def mode_help(result: Response) -> str:
    if result.kind == "road":
        return (
            "The undamped natural frequency and the damping ratio. Tyres that grip make it roll about the "
            "ground, more slowly than it would on a slippery floor."
        )
    return "The natural period with the added mass, and the damping ratio of the waves that it makes."


def why_flat(result: Response, motion: str) -> str:
    if not result.modes[motion].frequency:
        return f"No {motion}: the water has no hold on a shape this round."
    if result.kind == "waves":
        way = "along" if motion == "roll" else "across"
        return f"No {motion}: the waves run straight {way} the hull. wave_direction turns them."
    if motion == "roll":
        return "No roll: the road is the same under both sides. bump_skew turns its crests."
    return f"No {motion}: the road's pushes on its points cancel."


def untrue_lines(result: Response, against: str) -> list[str]:
    """One for each reason, with every stretch that it holds for."""
    across, spans = result.across(against), dict[str, list[tuple[float, float]]]()
    for first, last, reason in result.untrue_spans():
        low, high = sorted(across[[first, last]].tolist())
        spans.setdefault(reason, []).append((low, high))

    def stretch(low: float, high: float) -> str:
        return "–".join(dict.fromkeys((f"{low:.3g}", f"{high:.3g}")))

    return [
        f"Untrue at {', '.join(stretch(*span) for span in sorted(found))} {UNITS[against]}: {reason}."
        for reason, found in sorted(spans.items(), key=lambda each: min(each[1]))
    ]


def lowered_by_drag(result: Response) -> list[str]:
    """The motions whose peaks it lowers."""
    return [
        motion
        for motion, free in (result.without_drag or {}).items()
        if not result.is_flat(motion) and free.max() > _NOTICEABLE * result.amplitudes[motion].max()
    ]


def drag_text(result: Response) -> str:
    if not (free := result.without_drag):
        return ""
    peaks = [
        f"{motion} from {free[motion].max():.3g} to {result.amplitudes[motion].max():.3g}"
        for motion in lowered_by_drag(result)
    ]
    effect = f"lowers the peak of {', and of '.join(peaks)}" if peaks else "hardly changes the peaks"
    return f"Here drag {effect}. It grows with the waves' height, so higher waves flatten a resonance more."


def run_text(result: Response, run: SteadyRun) -> str:
    sizes = ", ".join(
        f"{motion} {size:.3g}"
        for motion, size in zip(MOTIONS, (run.heave, run.pitch, run.roll), strict=True)
        if not (math.isnan(size) or result.is_flat(motion))
    )
    found = ", but ".join(filter(None, (sizes, run.doubt)))
    return f"A real run at {both_places(result, run.frequency)}: {found}."


def remarks(result: Response, against: str) -> list[str]:
    flat = [why_flat(result, motion) for motion in MOTIONS if result.is_flat(motion)]
    return list(filter(None, (*flat, drag_text(result), *untrue_lines(result, against))))


def summary_rows(result: Response, against: str) -> list[list[str]]:
    """The first holds the headings, as in `table_rows`."""
    rows = [["", "natural", "highest"]]
    for motion, sizes in result.amplitudes.items():
        row = int(sizes.argmax())
        peak = (
            f"{sizes[row]:.3g} {result.units[motion]} at {both_places(result, float(result.frequency[row]))}"
        )
        peak = "none" if result.is_flat(motion) else f"{peak} (untrue)" if result.untrue[row] else peak
        rows.append([motion.capitalize(), mode_text(result, motion, against), peak])
    return rows


def table_rows(result: Response) -> list[list[str]]:
    axes = AXES[result.kind]
    headings = [f"{against} {UNITS[against]}" for against in axes]
    for motion in MOTIONS:
        headings += [f"{motion} {result.units[motion]}", *["run"] * bool(result.runs)]
    table = [[*headings, ""]]
    for row, reason in enumerate(result.untrue):
        runs = result.runs[row : row + 1]
        cells = [f"{result.across(against)[row]:.4g}" for against in axes]
        for motion, sizes in result.amplitudes.items():
            found = (sizes[row], *(getattr(run, motion) for run in runs))
            cells += ["–" if math.isnan(size) else f"{size:.3f}" for size in found]
        doubts = [f"untrue: {reason}"] * bool(reason) + [f"run: {run.doubt}" for run in runs if run.doubt]
        table.append([*cells, "; ".join(doubts)])
    return table


def columns_of(result: Response) -> dict[str, list[float] | list[str]]:
    """For a CSV. Runs are among them if there is one for each row."""
    columns: dict[str, list[float] | list[str]] = {
        against: result.across(against).tolist() for against in AXES[result.kind]
    }
    columns |= {motion: sizes.tolist() for motion, sizes in result.amplitudes.items()}
    columns |= {f"{motion}_phase": phases.tolist() for motion, phases in result.phases.items()}
    columns |= {f"{m}_without_drag": sizes.tolist() for m, sizes in (result.without_drag or {}).items()}
    if len(result.runs) == len(result.frequency):
        columns |= {f"{motion}_run": [getattr(run, motion) for run in result.runs] for motion in MOTIONS}
        columns["run_doubt"] = [run.doubt for run in result.runs]
    return columns | {"untrue": list(result.untrue)}
