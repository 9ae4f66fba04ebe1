"""A <strut_force> function, where it comes to a linear spring with linear or square-law dampers."""

import math
import operator
import re
from collections.abc import Callable
from itertools import product
from typing import Any

from kinelab.physics.formats.jsbsim.units import DAMPER, SPRING, SQUARE_DAMPER, Figure
from kinelab.physics.formats.jsbsim.xml_tree import Element

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "function": lambda only: only,
    "sum": lambda *parts: sum(parts),
    "product": lambda *parts: math.prod(parts),
    "difference": lambda first, *others: first - sum(others),
    "quotient": operator.truediv,
    "pow": math.pow,
    "abs": abs,
    "min": lambda *parts: min(parts),
    "max": lambda *parts: max(parts),
    "ifthen": lambda test, then, otherwise: then if test else otherwise,
    **{name: getattr(operator, name) for name in ("lt", "le", "gt", "ge")},
}
_SCALES = {
    "stiffness": SPRING["LBS/FT"],
    "damping": DAMPER["LBS/FT/SEC"],
    "square": SQUARE_DAMPER["LBS/FT2/SEC2"],
    "rebound": DAMPER["LBS/FT/SEC"],
    "square_rebound": SQUARE_DAMPER["LBS/FT2/SEC2"],
}
_TRAVELS, _RATES = (0.003, 0.1, 0.7, 2.5, 9), (-60, -7, -0.3, 0, 0.02, 1.3, 11, 60)  # ft, and ft/s
_MOST_PARTS = 200
_REMEDY = (
    "Kinelab has only linear springs, so give this contact a <spring_coeff> and a <damping_coeff> instead"
)


def strut_figures(strut: Element, index: int) -> dict[str, Figure]:
    """Each coefficient, with the constant in the function that sets it alone, if there is one."""
    function = strut.needed("function")
    parts = list(function.walk())
    if len(parts) > _MOST_PARTS:
        raise strut.fault(f"<strut_force> has over {_MOST_PARTS} parts; {_REMEDY}")
    fitted = _fit(function, index, None)
    for travel, rate in product(_TRAVELS, _RATES):
        linear, square = ("damping", "square") if rate >= 0 else ("rebound", "square_rebound")
        expected = fitted["stiffness"] * travel + rate * (fitted[linear] + fitted[square] * abs(rate))
        found = -_value(function, index, travel, rate, None)
        if not math.isclose(max(found, 0), max(expected, 0), rel_tol=1e-6, abs_tol=1e-6):
            raise strut.fault(f"<strut_force> is not a plain spring and damper; {_REMEDY}")
    figures = {name: Figure(value * _SCALES[name]) for name, value in fitted.items()}
    one_damper = (fitted["damping"], fitted["square"]) == (fitted["rebound"], fitted["square_rebound"])
    for constant in (part for part in parts if part.tag in ("value", "v") and part.number()):
        doubled = _fit(function, index, constant)
        moved = [name for name in fitted if not math.isclose(doubled[name], fitted[name], abs_tol=1e-6)]
        if one_damper and moved in (["damping", "rebound"], ["square", "square_rebound"]):
            del figures[moved.pop()]
            one_damper = False
        if len(moved) == 1 and math.isclose(doubled[moved[0]], 2 * fitted[moved[0]]):
            value = figures[moved[0]].value
            figures[moved[0]] = Figure(value, constant, value / constant.number())
    return figures


def _fit(function: Element, index: int, doubled: Element | None) -> dict[str, float]:
    def push(rate: float) -> float:
        return -_value(function, index, 1.0, rate, doubled)

    fitted = {"stiffness": push(0)}
    for linear, square, sign in (("damping", "square", 1), ("rebound", "square_rebound", -1)):
        slow, fast = (sign * (push(sign * rate) - push(0)) / rate for rate in (0.25, 0.5))
        fitted |= {linear: round(2 * slow - fast, 6) + 0.0, square: round(4 * (fast - slow), 6) + 0.0}
    return fitted


def _value(part: Element, index: int, travel: float, rate: float, doubled: Element | None) -> float:
    if part.tag in ("value", "v"):
        return part.number() * (2 if part is doubled else 1)
    if part.tag in ("property", "p"):
        unit = rf"unit\[{index}\]" if index else r"unit(?:\[0\])?"
        own = re.fullmatch(rf"(-?)(?:gear|contact)/{unit}/compression-(ft|velocity-fps)", part.text)
        if not own:
            raise part.fault(f"<strut_force> depends on {part.text[:60]!r}; {_REMEDY}")
        return (travel if own[2] == "ft" else rate) * (-1 if own[1] else 1)
    if part.tag not in _OPERATIONS:
        raise part.fault(f"<strut_force> holds a <{part.tag}>; {_REMEDY}")
    operands = [
        _value(each, index, travel, rate, doubled) for each in part.children if each.tag != "description"
    ]
    try:
        return float(_OPERATIONS[part.tag](*operands))
    except (ArithmeticError, TypeError, ValueError):
        raise part.fault(f"this <{part.tag}> cannot be evaluated; check what it holds") from None
