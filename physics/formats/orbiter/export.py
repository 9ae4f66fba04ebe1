"""A table of points as Lua or C++, in Orbiter's frame. No text of the user's goes into it."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby

from kinelab.physics.formats.orbiter.frame import to_orbiter
from kinelab.physics.spec.points import Point

LANGUAGES = ("lua", "cpp")
_NUMBER = r"-?\d+(?:\.\d*)?(?:e[-+]?\d+)?"


def table_text(points: Sequence[Point], language: str, facts: Mapping[str, float]) -> str:
    """`facts` go into a comment, from which Kinelab reads back what a table alone cannot hold."""
    comment = f"Kinelab: {', '.join(f'{name} = {value:.12g}' for name, value in facts.items())}"
    rows = [[_number(value) for value in (*to_orbiter(point.position), *point[1:])] for point in points]
    if language == "lua":
        row = "  {{pos = {{x = {}, y = {}, z = {}}}, stiffness = {}, damping = {}, mu = {}, mu_lng = {}}},"
        lines = [f"-- {comment}", "touchdown_points = {", *(row.format(*parts) for parts in rows), "}"]
    else:
        body = ("    {{_V({}, {}, {}), {}, {}, {}, {}}},".format(*parts) for parts in rows)
        lines = [f"// {comment}", f"static TOUCHDOWNVTX tdvtx[{len(rows)}] = {{", *body, "};"]
    return "\n".join([*lines, ""])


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


def _number(value: float) -> str:
    """The shortest text that reads back to the same bits."""
    return repr(float(value) + 0.0)
