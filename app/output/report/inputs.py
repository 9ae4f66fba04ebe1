"""A report's tables of inputs: the parameters that act, and the edits."""

from collections.abc import Iterator, Mapping

from kinelab.app.output.report.parts import Block, Report, Table
from kinelab.app.wording.labels import with_unit
from kinelab.physics.spec.params import AXES, Param, Values, Vector

_MOST_EDITS = 20


def input_blocks(report: Report) -> Iterator[Block]:
    scenario, varied, acting = report.scenario, report.varied, report.acting
    params, values = scenario.definition.params, scenario.values
    rows = []
    for param in params:
        is_varied = any(name.partition(".")[0] == param.name for name in varied)
        is_usual = values[param.name] == params.defaults[param.name]
        acts = param.applies(values) and (acting is None or param.name in acting)
        if is_varied or (acts and (param.main or not is_usual)):
            rows.append(
                (not is_varied, (param.name, _value(param, values, varied), param.help.replace("`", "")))
            )
    rows.sort(key=lambda row: row[0])
    if rows:
        caption = "The rest have their defaults, or no effect here. The scenario below holds them all."
        yield Table(("Parameter", "Value", "Meaning"), [row for _, row in rows], caption)
    if edits := scenario.edits:
        listed = [
            (f"{edit.time:g} s", ", ".join(f"{n} = {params[n].text(v)}" for n, v in edit.changes.items()))
            for edit in edits[:_MOST_EDITS]
        ]
        more = f"The first {_MOST_EDITS} of {len(edits):,} edits." if len(edits) > _MOST_EDITS else ""
        yield Table(("Time", "Edit"), listed, more)


def _value(param: Param, values: Values, varied: Mapping[str, str]) -> str:
    value = values[param.name]
    if isinstance(param, Vector):
        parts = (
            varied.get(f"{param.name}.{axis}", f"{part:.6g}") for axis, part in zip(AXES, value, strict=True)
        )
        return with_unit(", ".join(parts), param.unit)
    return with_unit(varied.get(param.name) or param.text(value), param.unit)
