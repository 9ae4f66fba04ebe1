"""What a solve asks for: values to reach, limits to keep, and figures to make small or large."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kinelab.physics.analysis.measures import measure_named, moment_of
from kinelab.physics.analysis.solving.space import Space
from kinelab.physics.errors import InputError
from kinelab.physics.scenario import Scenario
from kinelab.physics.spec.params import number_within, plain_name

NEAR = 1e-3  # of a wanted value
_NEAR_ZERO = 1e-4  # in the outcome's unit
_FINITE = (-1e100, 1e100)
_WORDS = {"true": 1, "yes": 1, "false": 0, "no": 0}


class Want(NamedTuple):
    name: str
    value: float
    within: float

    def holds(self, figure: float) -> bool:
        return abs(figure - self.value) <= self.within

    def __str__(self) -> str:
        return f"{self.name} = {self.value:.10g}"


class Keep(NamedTuple):
    name: str
    sign: str  # <=, >=, < or >
    value: float

    def excess(self, figure: float) -> float:
        """How far it is on the wrong side; below 0 on the right one."""
        return figure - self.value if "<" in self.sign else self.value - figure

    def holds(self, figure: float) -> bool:
        return self.excess(figure) <= 0 if "=" in self.sign else self.excess(figure) < 0

    def __str__(self) -> str:
        return f"{self.name} {self.sign} {self.value:.10g}"


class Goal(NamedTuple):
    name: str
    sign: int  # 1 for the least, -1 for the most

    def __str__(self) -> str:
        return f"the {'least' if self.sign > 0 else 'most'} {self.name}"


@dataclass(frozen=True)
class Wishes:
    """Each names a measure or a varied parameter."""

    wants: tuple[Want, ...] = ()
    keeps: tuple[Keep, ...] = ()
    goals: tuple[Goal, ...] = ()

    @property
    def conditions(self) -> list[Want | Keep]:
        return [*self.wants, *self.keeps]

    @property
    def names(self) -> tuple[str, ...]:
        names = [wish.name for wish in self.conditions] + [goal.name for goal in self.goals]
        return tuple(dict.fromkeys(names))

    def unmet(self, figures: Mapping[str, float]) -> list[Want | Keep]:
        return [wish for wish in self.conditions if not wish.holds(figures[wish.name])]

    def __str__(self) -> str:
        return ", ".join(map(str, (*self.goals, *self.wants, *self.keeps)))


def read_wishes(
    scenario: Scenario,
    space: Space,
    duration: float,
    want: object = None,
    keep: object = None,
    minimise: object = None,
    maximise: object = None,
) -> Wishes:
    def named(given: object) -> str:
        if (name := plain_name(given)) in space.names:
            return name
        if name in scenario.values and name not in (c.name for c in scenario.definition.channels.declared):
            raise InputError(f"{name} is a parameter that is not varied; add --vary {name}=FROM:TO")
        name = measure_named(scenario, str(given)).name
        if (moment_of(name) or 0) > duration:
            raise InputError(f"{name} lies after the run's end at {duration:g} s; lengthen the duration")
        return name

    if not isinstance(want, Mapping | None):
        raise InputError('want must map outcomes to values, as want={"peak_g": 3}')
    wants = tuple(_want(named(name), value) for name, value in (want or {}).items())
    keeps = []
    for text in _listed("keep", keep):
        found = re.fullmatch(r"(.+?)(<=|>=|<|>)(.+)", text.replace("≤", "<=").replace("≥", ">="))
        if not found:
            raise InputError(f"keep {text}: write it as 'OUTCOME<=VALUE' or 'OUTCOME>=VALUE', in quotes")
        keeps.append(Keep(named(found[1]), found[2], _figure(f"the limit of {found[1]}", found[3])))
    goals = [Goal(named(name), 1) for name in _listed("minimise", minimise)]
    goals += [Goal(named(name), -1) for name in _listed("maximise", maximise)]
    aimed = [wish.name for wish in wants] + [goal.name for goal in goals]
    for name in aimed:
        if aimed.count(name) > 1:
            raise InputError(f"{name} is asked for twice; keep one")
    if len(goals) > 2:
        raise InputError("two figures at most can be traded against each other; limit the others with --keep")
    if not aimed and not keeps:
        raise InputError("nothing is asked for; add --want OUTCOME=VALUE, --minimise, --maximise or --keep")
    return Wishes(wants, tuple(keeps), tuple(goals))


def _listed(keyword: str, given: object) -> list[str]:
    if isinstance(given, Mapping) or not isinstance(given, Iterable | None):
        raise InputError(f"{keyword} takes a string, or a list of them")
    return [given] if isinstance(given, str) else [str(item) for item in given or ()]


def _figure(name: str, given: object) -> float:
    return number_within(name, _WORDS.get(plain_name(given), given), _FINITE)


def _want(name: str, given: object) -> Want:
    """From a value, (value, tolerance), or the text 3±0.1 or 3+-0.1."""
    parts: Sequence[object] = given if isinstance(given, tuple) else [given]
    if isinstance(given, str):
        parts = re.split(r"±|\+/?-", given)
    if len(parts) not in (1, 2):
        raise InputError(f"the wanted {name} must be a number, which may have a tolerance, as 3+-0.1")
    value = _figure(f"the wanted {name}", parts[0])
    if len(parts) == 1:
        return Want(name, value, NEAR * abs(value) or _NEAR_ZERO)
    return Want(name, value, number_within(f"the tolerance of {name}", parts[1], (0, _FINITE[1])))
