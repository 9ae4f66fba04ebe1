"""A run as it is kept and shared: its starting parameters, and edits stamped with their ticks."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from kinelab.physics.appearance import Appearance, checked_appearances
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.errors import InputError
from kinelab.physics.scenes import get_scene
from kinelab.physics.spec.params import Values, number_within
from kinelab.physics.spec.scene import Scene
from kinelab.physics.study import Study

if TYPE_CHECKING:
    from kinelab.physics.authoring.scene_files import SceneFile

LONGEST_RUN = 24 * 3600.0  # s


class Edit(NamedTuple):
    tick: int
    changes: Values

    @property
    def time(self) -> float:
        return self.tick / TICKS_PER_SECOND


def ticks_in(name: str, seconds: object) -> int:
    """A checked span of time, as the nearest whole number of ticks."""
    return round(number_within(name, seconds, (0, LONGEST_RUN), "s") * TICKS_PER_SECOND)


@dataclass(frozen=True)
class Scenario:
    scene: str
    params: Values = field(default_factory=dict)  # those left out have their defaults
    edits: tuple[Edit, ...] = ()  # once checked: in order, one a tick at most, and none at tick 0
    title: str = ""
    description: str = ""
    time: float | None = None  # the moment at which it was saved
    view: Mapping[str, Any] = field(default_factory=dict)  # the window's camera; the physics ignores it
    notes: tuple[str, ...] = field(default=(), compare=False)  # what its reader wants the user to know
    # For a user's scene, the version of its code that this run is held to; None takes the newest.
    version: "SceneFile | None" = field(default=None, compare=False, repr=False)
    study: Study = field(default=Study(), repr=False)  # the window's plots, pins, overlays and edit mode
    appearance: Mapping[str, Appearance] = field(default_factory=dict)  # for the "vehicle" and the "target"

    @property
    def definition(self) -> Scene:
        """The scene itself."""
        if self.version and self.version.key == self.scene:
            return self.version.scene
        return get_scene(self.scene)

    @property
    def values(self) -> Values:
        return self.definition.params.completed(self.params)

    @property
    def cautions(self) -> list[str]:
        """What the scene has to say of the values that the edits leave."""
        edited = {name: value for edit in self.edits for name, value in edit.changes.items()}
        return self.definition.cautions({**self.values, **edited})

    def with_params(self, changes: Values) -> "Scenario":
        """The same scenario with other starting values."""
        params = self.definition.params
        return replace(
            self, params={**self.params, **params.with_choices(params.check(changes, self.values))}
        )

    def checked(self) -> "Scenario":
        """The same run in the form that kernels may rely on. Whatever is run or saved comes through here."""
        scene = self.definition
        values = dict(scene.params.defaults)
        params = scene.params.check(self.params, values)
        values |= params
        edits: dict[int, dict[str, Any]] = {}
        for tick, given in sorted(map(_stamped, self.edits), key=lambda edit: edit.tick):
            try:
                changes = scene.params.check(given, values)
                if tick:
                    scene.params.require_live(changes)
            except InputError as error:
                raise InputError(f"the edit at {tick / TICKS_PER_SECOND:g} s: {error}") from None
            values |= changes
            edits.setdefault(tick, {}).update(changes)
        if not isinstance(self.view, Mapping):
            raise InputError("a scenario's view must be a mapping of names to values")
        if not isinstance(self.study, Study):
            raise InputError("a scenario's study must be one that came with a scenario")
        return replace(
            self,
            scene=scene.key,
            version=scene.origin,
            appearance=checked_appearances(self.appearance),
            params=params | edits.pop(0, {}),
            edits=tuple(Edit(tick, changes) for tick, changes in edits.items() if changes),
            time=None if self.time is None else number_within("time", self.time, (0, LONGEST_RUN), "s"),
        )

    def carried_to(self, scene: Scene) -> "Scenario":
        """The same sliders and edits under a new version of a user's scene. Its notes say what was dropped.

        A value that was left at its default follows the new default.
        """
        old_defaults, dropped = self.definition.params.defaults, []

        def kept(changes: Values, starting: bool) -> dict[str, Any]:
            fitting = {}
            for name, value in changes.items():
                try:
                    fitting[name] = scene.params[name].check(value)
                    if not starting:
                        scene.params.require_live({name: value})
                except InputError:
                    fitting.pop(name, None)
                    dropped.append(name)
            return fitting

        params = kept(
            {name: value for name, value in self.params.items() if value != old_defaults[name]}, True
        )
        edits = tuple(Edit(edit.tick, kept(edit.changes, False)) for edit in self.edits)
        lost = (
            f"Your settings of {', '.join(dict.fromkeys(dropped))} no longer fit the scene, and are dropped."
        )
        notes = (*scene.notes, *([lost] if dropped else []))
        return replace(
            self, scene=scene.key, version=scene.origin, params=params, edits=edits, notes=notes
        ).checked()


def _stamped(edit: object) -> Edit:
    if not isinstance(edit, tuple | list) or len(edit) != 2:
        raise InputError("each of a scenario's edits must be Edit(tick, {name: value})")
    tick = number_within("an edit's tick", edit[0], (0, LONGEST_RUN * TICKS_PER_SECOND))
    if not tick.is_integer():
        raise InputError(f"an edit's tick counts whole hundredths of a second, so it cannot be {tick:g}")
    return Edit(int(tick), edit[1])
