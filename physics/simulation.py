"""The one synchronous Simulation that the window, the commands and the API all drive."""

import contextlib
import importlib
import math
import numbers
import os
import warnings
from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeAlias

from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.cursor import Cursor
from kinelab.physics.errors import InputError
from kinelab.physics.formats.scenario_file import write_scenario
from kinelab.physics.formats.sources import Source, open_source
from kinelab.physics.history import History
from kinelab.physics.recorder import Recorder
from kinelab.physics.scenario import LONGEST_RUN, Edit, Scenario, ticks_in
from kinelab.physics.spec.channels import Event
from kinelab.physics.spec.outcomes import Trace, comparable
from kinelab.physics.spec.params import Values, number_within
from kinelab.physics.spec.scene import Readout, Scene

Control: TypeAlias = Callable[[dict[str, float]], Values | None]

HISTORY_CAP = 256 * 2**20  # bytes
_CHUNKS_BEHIND = 2  # brought back with the present one after a seek, for trails and plots


class Simulation:
    """A run of one scene. `source` is a scene, a preset, a file or a Scenario; keywords set parameters.

    Time is a count of 10 ms ticks. A run is its starting parameters plus edits stamped with their ticks,
    so on one machine and version it replays to the bit. A scenario or a screenshot that names a scene's
    Python file opens only with `trust`.
    """

    cursor: Cursor  # the present
    _arrived: Cursor  # the present before any edit at this tick
    _scenario: Scenario
    _recorder: Recorder
    _carry: float  # the fraction of a tick that `advance` still owes

    def __init__(
        self,
        source: Source = "splashdown",
        /,
        *,
        history_cap: int = HISTORY_CAP,
        trust: bool = False,
        **params: Any,
    ):
        scenario = open_source(source, trust).with_params(params)
        for note in () if isinstance(source, Scenario) else (*scenario.notes, *scenario.cautions):
            warnings.warn(note, stacklevel=2)
        self.scene = scenario.definition
        self._history_cap = int(min(number_within("history_cap", history_cap, (0, math.inf)), 2**62))
        self._script = scenario.edits  # the source's own edits, which a restart plays again
        self._begin(scenario)

    @property
    def tick(self) -> int:
        return self.cursor.tick

    @property
    def time(self) -> float:
        return self.cursor.time

    @property
    def params(self) -> Values:
        """Every parameter's present value."""
        return MappingProxyType(self.cursor.values)

    @property
    def channels(self) -> dict[str, float]:
        """Every channel's present value."""
        names = (channel.name for channel in self.scene.channels_for(self.cursor.values))
        return dict(zip(names, self.cursor.row[1:].tolist(), strict=True))

    @property
    def readouts(self) -> list[Readout]:
        return self.scene.readouts(self.cursor.values, self.cursor.model, self.channels)

    @property
    def outcomes(self) -> dict[str, float]:
        """What the run has come to so far: the figures of a sweep's row."""
        trace = Trace(self.history, self.events, self.cursor.values)
        return {outcome.name: comparable(outcome.measure(trace)) for outcome in self.scene.outcomes}

    @property
    def history(self) -> History:
        """The channels from time 0 to the present."""
        return self.recording.until(self.tick)

    @property
    def recording(self) -> History:
        """The channels as far as the run has ever got, which after a seek is beyond the present."""
        return self._recorder.view(self._scenario.edits)

    @property
    def events(self) -> list[Event]:
        return [event for event in self._recorder.events if event.tick <= self.tick]

    @property
    def recorded_events(self) -> tuple[Event, ...]:
        return self._recorder.events

    @property
    def history_bytes(self) -> int:
        return self._recorder.row_bytes

    @property
    def scenario(self) -> Scenario:
        """What replays this run, marked with the present time."""
        return replace(self._scenario, time=self.time)

    def __repr__(self) -> str:
        defaults, params = self.scene.params.defaults, self.scene.params
        changed = [
            f"{name}={params[name].text(value)}"
            for name, value in self.params.items()
            if value != defaults[name]
        ]
        facts = [*changed[:6], *["…"] * (len(changed) > 6)]
        for count, what in ((len(self._scenario.edits), "edit"), (len(self.events), "event")):
            facts += [f"{count} {what}{'s' * (count > 1)}"] * bool(count)
        return f"<Simulation {self.scene.name} at {self.time:g} s{': ' * bool(facts)}{', '.join(facts)}>"

    def _repr_html_(self) -> str:
        """For notebooks. The app is found by name, and only now, so that the physics never depends on it."""
        return str(importlib.import_module("kinelab.app.output.notebook").as_html(self))

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the scenario, and simulates it again."""
        moment = (self._recorder.last_tick, self.tick, self._carry)
        return _replayed, (type(self), self._scenario, self._script, self._history_cap, *moment)

    def __copy__(self) -> "Simulation":
        return self.copy()

    def advance(self, seconds: float, control: Control | None = None) -> None:
        """Runs on, following any recorded edits. A fraction of a tick is carried to the next call.

        Before each tick, `control` is given the channels and `time`, and returns parameters to set, or None.
        They are recorded as edits, so the run replays without it.
        """
        due = self._carry + number_within("duration", seconds, (0, LONGEST_RUN), "s") * TICKS_PER_SECOND
        ticks = math.floor(due + 1e-6)
        if control is None:
            self.step(ticks)
        else:
            for _ in range(ticks):
                self._obey(control({"time": self.time, **self.channels}))
                self.step()
        self._carry = due - ticks

    def step(self, ticks: int = 1) -> None:
        """Runs on by whole ticks. A SimulationError leaves the run at its last good one."""
        if not isinstance(ticks, numbers.Integral):
            raise InputError(f"step takes a whole number of ticks, not {ticks!r}; advance takes seconds")
        if not 0 <= ticks <= LONGEST_RUN * TICKS_PER_SECOND - self.tick:
            raise InputError(f"a run goes forward, for {LONGEST_RUN / 3600:g} hours at most; seek or restart")
        self._run_to(self._arrived, self.tick + int(ticks))

    def seek(self, time: float) -> None:
        """Goes to the nearest tick, earlier or later. Advancing from there follows what was recorded."""
        tick = ticks_in("time", time)
        checkpoint = self._recorder.checkpoint_before(tick)
        self._run_to(self._arrived if checkpoint.tick <= self.tick <= tick else checkpoint, tick)
        self._recorder.restore(tick, self._scenario.edits, _CHUNKS_BEHIND)
        self._carry = 0.0

    def set(self, **params: Any) -> None:
        """Changes parameters now. In the recorded past that branches a new future.

        A change to a starting value restarts the run. If anything is refused, nothing changes.
        """
        changes = self.scene.params.with_choices(self.scene.params.check(params, self.cursor.values))
        if not changes:
            return
        if not all(self.scene.params[name].live for name in changes):
            self._restart(changes)
            return
        edits = self._scenario.edits
        here = bisect_left(edits, self.tick, key=lambda edit: edit.tick)
        later = edits[here:]
        if later and later[0].tick == self.tick:
            changes, later = {**later[0].changes, **changes}, later[1:]
        if self.tick < self._recorder.last_tick:
            later = ()
        if self.tick == 0:
            self._begin(replace(self._scenario, params={**self._scenario.params, **changes}, edits=later))
            return
        self.cursor = self._arrived.edited(changes)
        self._scenario = replace(self._scenario, edits=(*edits[:here], Edit(self.tick, changes), *later))
        if self.tick < self._recorder.last_tick:
            self._recorder.cut_after(self.tick)

    def restart(self) -> None:
        """Starts again from time 0 with the values set so far, and with the source's own edits."""
        self._restart({})

    def record_ahead(self, ticks: int) -> None:
        """Lengthens the recording, while the present stays where it is."""
        present = self._arrived, self.cursor
        try:
            self._run_to(self._recorder.end, self._recorder.last_tick + ticks)
        finally:
            self._arrived, self.cursor = present
            self._recorder.restore(self.tick, self._scenario.edits)

    def from_start(self, changes: Values, edits: tuple[Edit, ...]) -> "Simulation":
        """A new run at time 0, with other starting values and these of its edits."""
        run = object.__new__(type(self))
        vars(run).update(vars(self))
        run._begin(replace(self._scenario.with_params(changes), edits=edits))
        return run

    def copy(self) -> "Simulation":
        """The same run at the same moment, which can then be changed apart from this one."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._recorder = self._recorder.copy()
        return twin

    def carried_to(self, scene: Scene) -> "Simulation":
        """The same run under another version of a user's scene, back at time 0."""
        carried = Simulation(self._scenario.carried_to(scene), history_cap=self._history_cap)
        carried._script = replace(self._scenario, edits=self._script).carried_to(scene).edits
        return carried

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a scenario file that replays this run."""
        write_scenario(self.scenario, Path(path))

    def _obey(self, wanted: Values | None) -> None:
        if not isinstance(wanted, Mapping | None):
            raise InputError(f"control must return {{name: value}} or None, not {wanted!r:.40}")
        params, values = self.scene.params, self.cursor.values
        checked = params.check(wanted or {}, values)
        # An action, such as engaging again, counts even where its value is the same.
        changes = {
            name: value for name, value in checked.items() if value != values[name] or params[name].momentary
        }
        for name in changes:
            if not params[name].live:
                raise InputError(f"control cannot set {name}, a starting value, which would restart the run")
        self.set(**changes)

    def _restart(self, changes: Values) -> None:
        scripted = {edit.tick: edit.changes for edit in self._script}
        kept = {
            name: value
            for edit in self._scenario.edits
            if edit.tick <= self.tick
            for name, value in edit.changes.items()
            if scripted.get(edit.tick, {}).get(name) != value
        }
        start = {**self._scenario.params, **kept}
        lasting = {name: value for name, value in start.items() if not self.scene.params[name].momentary}
        self._begin(replace(self._scenario, params={**lasting, **changes}, edits=self._script))

    def _begin(self, scenario: Scenario) -> None:
        start = Cursor.at_start(self.scene, scenario.values)
        self._scenario, self._recorder = scenario, Recorder(start, self._history_cap)
        self._arrived = self.cursor = start
        self._carry = 0.0

    def _run_to(self, cursor: Cursor, tick: int) -> None:
        edits, recorder = self._scenario.edits, self._recorder
        try:
            for stretch in cursor.follow(edits, min(tick, recorder.last_tick)):
                cursor = stretch.end
            for stretch in cursor.follow(edits, tick):
                recorder.append(stretch)
                cursor = stretch.end
        finally:
            self._arrived = self.cursor = cursor
            recorder.restore(cursor.tick, edits)
        here = bisect_left(edits, cursor.tick, key=lambda edit: edit.tick)
        if here < len(edits) and edits[here].tick == cursor.tick:
            self.cursor = cursor.replayed(edits[here])


def _replayed(
    kind: type[Simulation],
    scenario: Scenario,
    script: tuple[Edit, ...],
    cap: int,
    last: int,
    tick: int,
    carry: float,
) -> Simulation:
    sim = object.__new__(kind)
    Simulation.__init__(sim, scenario, history_cap=cap)
    with contextlib.suppress(InputError):  # an edit at the last tick may be one that the run stopped on
        sim.step(last)
    if tick != sim.tick:
        sim.seek(tick / TICKS_PER_SECOND)
    sim._script, sim._carry = script, carry
    return sim
