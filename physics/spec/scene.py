"""The contract between a scene and everything that runs it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from kinelab.physics.spec.channels import Channel, Channels, Events
from kinelab.physics.spec.outcomes import Outcome
from kinelab.physics.spec.params import Params, Values
from kinelab.physics.spec.ticks import Motion

if TYPE_CHECKING:
    from kinelab.physics.authoring.scene_files import SceneFile

Model = TypeVar("Model")  # whatever is built from the parameters, and is fixed until the next edit
State = TypeVar("State")  # whatever changes with time: a record, an array, or a named tuple of those


class Change(NamedTuple, Generic[Model]):
    """A live edit, as `adapt` sees it."""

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
    params: Params[Any]
    # The model for some values, rebuilt whole at each edit. Raises InputError if they cannot be computed.
    build: Callable[[Values], Any]
    start: Callable[[Any], Any]  # the state at time 0, from the model
    motion: Motion
    events: Events = field(default_factory=Events)
    outcomes: tuple[Outcome, ...] = ()
    # Carries the state across a live edit, in place.
    adapt: Callable[[Change[Any], Any], None] = lambda change, state: None
    # Figures for the panel, from the values, their model and the present channels.
    readouts: Callable[[Values, Any, Mapping[str, float]], list[Readout]] = lambda values, model, now: []
    # Sentences on where these values take the model beyond what it knows, or have no effect.
    cautions: Callable[[Values], list[str]] = lambda values: []
    # For a scene that can end: the channel that an event sets to 0, after which no edit changes anything.
    lasts_while: str = ""
    extra_channels: Callable[[Values], tuple[Channel, ...]] = lambda values: ()
    # Roughly the µs that one substep of a model takes, which sets how often Ctrl-C is looked for.
    substep_cost: Callable[[Any], float] = lambda model: 1.0
    origin: "SceneFile | None" = None  # for a user's scene

    @property
    def key(self) -> str:
        """What a scenario calls it: its name, or its file's full path."""
        return self.origin.key if self.origin else self.name

    @property
    def notes(self) -> tuple[str, ...]:
        """What its user should know, such as a line that keeps it from being compiled."""
        return self.origin.notes if self.origin else ()

    @property
    def channels(self) -> Channels:
        return self.motion.channels

    def is_over(self, now: Mapping[str, float]) -> bool:
        return not now.get(self.lasts_while, True)

    def channels_for(self, values: Values) -> tuple[Channel, ...]:
        return (*self.channels.declared, *self.extra_channels(values))
