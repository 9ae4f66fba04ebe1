"""The contract between a scene's module and everything that runs it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from kinelab.physics.core.compiler import Array
from kinelab.physics.spec.channels import Channel, Channels, EventKind, Sheet
from kinelab.physics.spec.outcomes import Outcome
from kinelab.physics.spec.params import Params, Values

Model: TypeAlias = tuple[Any, ...]  # the settings record, then anything else built from the parameters
State: TypeAlias = tuple[Array, ...]  # everything that changes with time


class Change(NamedTuple):
    """A live edit, as `Scene.adapt` sees it."""

    time: float
    given: Values
    before: Model
    after: Model


class Readout(NamedTuple):
    label: str
    value: float | str
    unit: str = ""
    help: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Scene:
    name: str
    summary: str
    params: Params
    channels: Channels
    events: tuple[EventKind, ...] = ()
    outcomes: tuple[Outcome, ...]
    # The model for some values, rebuilt whole at each edit. Raises InputError if they cannot be computed.
    build: Callable[[Values], Model]
    start: Callable[[Model], State]
    # The kernel: from the state at a tick, fill a sheet, and leave the state at its last row.
    run: Callable[[Model, State, int, Sheet], None]
    # Carries the state across a live edit, in place.
    adapt: Callable[[Change, State], None] = lambda change, state: None
    # Figures for the panel, from the values, their model and the present channels.
    readouts: Callable[[Values, Model, Mapping[str, float]], list[Readout]] = lambda values, model, now: []
    # For a scene that can end: the channel that an event sets to 0, after which no edit changes anything.
    lasts_while: str = ""
    extra_channels: Callable[[Values], tuple[Channel, ...]] = lambda values: ()

    def is_over(self, now: Mapping[str, float]) -> bool:
        return not now.get(self.lasts_while, True)

    def channels_for(self, values: Values) -> tuple[Channel, ...]:
        return (*self.channels.declared, *self.extra_channels(values))
