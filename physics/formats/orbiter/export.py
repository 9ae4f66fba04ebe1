"""A table of points as Lua or C++, in Orbiter's frame. No text of the user's goes into it."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

from kinelab.physics.formats.orbiter.frame import to_orbiter
from kinelab.physics.formats.rewriting import Span
from kinelab.physics.spec.points import Point

LANGUAGES = ("lua", "cpp")
_ROWS = {
    "lua": "{{pos = {{x = {}, y = {}, z = {}}}, stiffness = {}, damping = {}, mu = {}, mu_lng = {}}}",
    "cpp": "{{_V({}, {}, {}), {}, {}, {}, {}}}",
    "dat": "{} {} {} {} {} {} {}",
    "cfg": "{} {} {}",
}
_NUMBER = r"-?\d+(?:\.\d*)?(?:e[-+]?\d+)?"


def table_text(points: Sequence[Point], language: str, facts: Mapping[str, float]) -> str:
    """`facts` go into a comment, from which Kinelab reads back what a table alone cannot hold."""
    comment = f"Kinelab: {', '.join(f'{name} = {value:.12g}' for name, value in facts.items())}"
    rows = [row_text(point, language) for point in points]
    if language == "lua":
        lines = [f"-- {comment}", "touchdown_points = {", *(f"  {row}," for row in rows), "}"]
    else:
        lines = [
            f"// {comment}",
            f"static TOUCHDOWNVTX tdvtx[{len(rows)}] = {{",
            *(f"    {row}," for row in rows),
            "};",
        ]
    return "\n".join([*lines, ""])


def row_text(point: Point, language: str) -> str:
    return _ROWS[language].format(*map(_number, (*to_orbiter(point.position), *point[1:])))


def is_export(text: str, language: str) -> bool:
    """Whether the text holds no more than `table_text` writes, whatever its numbers and spacing."""

    def outline(text: str) -> list[str]:
        lines = (re.sub(_NUMBER, "0", "".join(line.split())) for line in text.split("\n"))
        facts = r"(?<=^..Kinelab:)(?:\w+=0,?)*$"
        return [line for line, _ in groupby(re.sub(facts, "", line) for line in lines if line)]

    comment, *table = outline(table_text([Point((0, 0, 0), 0, 0, 0, 0)], language, {}))
    return outline(text) in ([comment, *table], table, [])


def remembered(text: str) -> dict[str, float]:
    comments = re.findall(r"(?m)^\s*(?:--|//) Kinelab: (.*)", text)
    return {name: float(value) for name, value in re.findall(rf"(\w+) = ({_NUMBER})", "".join(comments[-1:]))}


def remembered_span(path: Path, text: str, name: str) -> Span | None:
    found = list(re.finditer(rf"(?m)^\s*(?:--|//) Kinelab: .*\b{name} = ({_NUMBER})", text))
    return Span.within(path, text, *found[-1].span(1)) if found else None


def _number(value: float) -> str:
    """The shortest text that reads back to the same bits."""
    return repr(float(value) + 0.0)
