"""A search's runs: each setting is run once, all are remembered, and their number is limited."""

import warnings
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import islice
from typing import Any, Generic, TypeVar

from kinelab.physics.analysis.evaluator import Evaluator
from kinelab.physics.analysis.solving.space import Space
from kinelab.physics.analysis.sweep_axes import whole_number
from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError, SimulationError
from kinelab.physics.formats.sources import Source, open_source
from kinelab.physics.scenario import Scenario
from kinelab.physics.spec.params import plain_name

Answer = TypeVar("Answer")
Setting = tuple[float, ...]

RUNS_EACH = 600  # the usual limit, for each parameter that is varied


class Spent(Exception):
    """The search has had all its runs."""


class Runs(Generic[Answer]):
    def __init__(self, space: Space, evaluator: Evaluator, run: Callable[..., Answer], most: float) -> None:
        self.space, self.most = space, most
        self.answers: dict[Setting, Answer] = {}
        self.count = 0
        self._evaluator, self._run = evaluator, run

    def at(self, points: Iterable[Array]) -> list[Answer]:
        settings = [self.space.setting(point) for point in points]
        missing = [setting for setting in dict.fromkeys(settings) if setting not in self.answers]
        allowed = missing[: int(min(max(self.most - self.count, 0), len(missing)))]
        self.answers.update(zip(allowed, self._evaluator.map(self._run, allowed), strict=True))
        self.count += len(allowed)
        if len(allowed) < len(missing):
            raise Spent
        return [self.answers[setting] for setting in settings]

    def all_failed(self, cause: str) -> SimulationError:
        return SimulationError(f"all {self.count:,} runs failed, the first because {cause}")

    def cut_short(self) -> list[str]:
        note = f"the search ended at its limit of {self.most:,} runs; more may do better"
        return [note] if self.count >= self.most else []

    def last_notes(self, failures: Collection[str], answer: Scenario) -> list[str]:
        """On the runs that failed, from their reasons, and on the answer's own run."""
        notes = [
            f"{len(failures):,} of {self._evaluator.runs:,} runs failed, the first because {cause}"
            for cause in islice(failures, 1)
        ]
        return [*notes, *self.space.overridden(answer), *answer.cautions]


def run_limit(given: object, space: Space) -> int:
    return RUNS_EACH * len(space) if given is None else whole_number("max_runs", given, 10, 1_000_000)


def checked_seed(seed: object) -> int:
    return whole_number("seed", seed, 0, 2**32 - 1)


def opened(source: Source, trust: bool, fixed: object, params: Mapping[str, Any], seed: object) -> Scenario:
    """The source of a call from Python, with the parameters of its `set` and its other keywords."""
    if not isinstance(fixed, Mapping | None):
        raise InputError('set must map names to values, as set={"seed": 99}')
    given = {plain_name(name): value for name, value in (fixed or {}).items()}
    for name in given.keys() & map(plain_name, params):
        raise InputError(f"{name} is given twice, as a keyword and in set; keep one")
    scenario = open_source(source, trust).with_params({**params, **given})
    for note in () if isinstance(source, Scenario) else scenario.notes:
        warnings.warn(note, stacklevel=3)
    if seed and "seed" in scenario.values and "seed" not in given:
        warnings.warn("seed= steers the search; give the scene's own as set={'seed': ...}", stacklevel=3)
    return scenario
