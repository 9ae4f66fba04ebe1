"""Follows code down each way of the conditions that it does not settle, by running it again for each."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeVar

from kinelab.physics.formats.orbiter.vessel import Assumption, Place

Outcome = TypeVar("Outcome")
MOST_PATHS = 48  # through one function
CUT_SHORT = "Its conditions have too many combinations to follow them all, so a variant may be missing."


class Decisions:
    """One path. A condition that is met again, by the same text, goes the same way."""

    def __init__(self, settled: Iterable[Assumption] = ()) -> None:
        self._met = {item.text: item for item in settled}

    @property
    def assumed(self) -> tuple[Assumption, ...]:
        return tuple(self._met.values())

    def decide(self, text: str, place: Place, expected: bool | None = None, first: bool = False) -> bool:
        """`first` is the way to try first, where neither is likelier."""
        text = " ".join(text.split())
        return self._met.setdefault(text, Assumption(text, place, bool(expected or first), expected)).holds


def explore(
    run: Callable[[Decisions], Outcome], settled: tuple[Assumption, ...], may_go_on: Callable[[], bool]
) -> tuple[list[Outcome], bool]:
    """The outcome of each path, those with fewest turns first, and whether that is all of them."""
    outcomes: list[Outcome] = []
    waiting = deque([settled])
    while waiting and len(outcomes) < MOST_PATHS and (not outcomes or may_go_on()):
        start = waiting.popleft()
        decisions = Decisions(start)
        outcomes.append(run(decisions))
        met = decisions.assumed
        waiting += ((*met[:n], met[n]._replace(holds=not met[n].holds)) for n in range(len(start), len(met)))
    return outcomes, not waiting
