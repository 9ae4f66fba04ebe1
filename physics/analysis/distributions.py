"""The laws of chance that a parameter may follow, from their names to SciPy's distributions."""

import math
import re
from typing import Any, NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError, unknown_name
from kinelab.physics.spec.params import Integer, Number, number_within, plain_name

_FORMS = {
    "normal": "normal(MEAN,SD), or normal(MEAN,SD,FROM,TO) to cut it off",
    "uniform": "uniform(FROM,TO)",
    "lognormal": "lognormal(MEDIAN,SIGMA), where SIGMA is the standard deviation of its natural logarithm",
}
_CALL = re.compile(r"\s*([A-Za-z][\w -]*)\((.*)", re.DOTALL)
_LARGE = 1e150
_MOST_SIGMA = 5.0  # a factor of 150 either way: more is surely a standard deviation in the parameter's units


class Distribution(NamedTuple):
    text: str  # as a command would give it
    law: Any  # SciPy's

    def at(self, shares: Array) -> Array:
        """The values below which those shares of it lie."""
        return np.asarray(self.law.ppf(shares), float)


def read_distribution(name: str, param: Number, given: object) -> Distribution | None:
    """From words such as normal(27.5,4), or a frozen SciPy distribution. None for anything else."""
    if hasattr(given, "ppf"):
        found = Distribution(getattr(getattr(given, "dist", None), "name", "a distribution"), given)
    elif isinstance(given, str) and (call := _CALL.fullmatch(given)):
        found = _named(name, param, plain_name(call[1]).replace("_", ""), call[2].strip())
    else:
        return None
    try:
        least, most = found.at(np.array([1e-3, 1 - 1e-3]))
    except (TypeError, ValueError):
        least = most = math.nan
    if not math.isfinite(least + most):
        raise InputError(
            f"the distribution of {name} gives no numbers; give it its parameters, as norm(5, 1)"
        )
    if most < param.limits[0] or least > param.limits[1]:
        raise InputError(
            f"{name} = {found.text} is out of range; use {param.allowed()} {param.unit}".rstrip()
        )
    return found


def _named(name: str, param: Number, kind: str, rest: str) -> Distribution:
    from scipy import stats  # only now: the import is slow

    if kind not in _FORMS:
        raise InputError(f"{name}: {unknown_name('distribution', kind, _FORMS)}")
    words = rest.removesuffix(")").split(",")
    if not rest.endswith(")") or len(words) not in ((2, 4) if kind == "normal" else (2,)):
        raise InputError(f"{name}: write it as {_FORMS[kind]}, with a point for decimals")
    first, second = (number_within(f"{name}'s {kind}", word, (-_LARGE, _LARGE)) for word in words[:2])
    ends = [number_within(f"{name}'s cut-off", word, (-math.inf, math.inf)) for word in words[2:]]
    text = f"{kind}({','.join(f'{figure:.15g}' for figure in (first, second, *ends))})"

    def require(holds: bool, what: str) -> None:
        if not holds:
            raise InputError(f"{name} = {text}: {what}; write it as {_FORMS[kind]}")

    if kind == "uniform":
        require(first < second, "FROM must be below TO")
        if not isinstance(param, Integer):
            return Distribution(text, stats.uniform(first, second - first))
        require(first.is_integer() and second.is_integer(), "it takes whole numbers")
        # Half a step past each end, so that rounding makes the ends as likely as the rest.
        return Distribution(text, stats.uniform(first - 0.5, second - first + 1))
    if kind == "lognormal":
        require(first > 0, "the median must be above 0")
        require(
            0 < second <= _MOST_SIGMA, f"SIGMA must be above 0 and at most {_MOST_SIGMA:g}, as 0.1 for 10%"
        )
        return Distribution(text, stats.lognorm(second, scale=first))
    require(second > 0, "the standard deviation must be above 0")
    if not ends:
        return Distribution(text, stats.norm(first, second))
    require(ends[0] < ends[1], "FROM must be below TO")
    return Distribution(text, stats.truncnorm(*((end - first) / second for end in ends), first, second))
