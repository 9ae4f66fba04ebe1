"""What the user is working on. The panels read it and call it; it talks to the threads."""

import math
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from kinelab.app.camera import Camera
from kinelab.app.live.forecast import Forecast, Forecaster
from kinelab.app.live.physics_thread import PhysicsThread
from kinelab.app.live.snapshot import Snapshot
from kinelab.app.live.tasks import Tasks
from kinelab.app.notices import Notices
from kinelab.app.settings import Settings
from kinelab.app.views import get_view
from kinelab.app.views.shapes import Shape
from kinelab.app.views.view import View
from kinelab.physics import InputError, Scenario
from kinelab.physics.core.integrator import TICKS_PER_SECOND
from kinelab.physics.scenario import ticks_in
from kinelab.physics.scenes import get_scene
from kinelab.physics.spec.params import Values

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0)
_MOST_UNDO = 200


class Step(NamedTuple):
    """Something that can be undone: a change of some parameters, or one run opened over another."""

    before: Values | Scenario
    after: Values | Scenario


@dataclass
class Tab:
    """What a scene keeps while another is shown."""

    view: View
    camera: Camera
    snapshot: Snapshot | None = None
    opened: Values = field(default_factory=dict)  # the values that a slider's reset goes back to
    path: Path | None = None  # where Save writes
    changes: int = 0  # counts the user's edits; the run is unsaved while it differs from `saved`
    saved: int = 0
    undo: list[Step] = field(default_factory=list)
    redo: list[Step] = field(default_factory=list)


class Lab:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.notices = Notices()
        self.tasks = Tasks(self.notices.fail)
        self.forecaster = Forecaster()
        self.physics = PhysicsThread(self.forecaster)
        self.tabs: dict[str, Tab] = {}
        self.snapshot: Snapshot | None = None
        self.forecast: Forecast | None = None
        self.tick = 0.0  # the one being shown, which may fall between two
        self.speed = 1.0
        self.opening = ""  # the scene that is on its way
        self.highlights: list[Shape] = []  # what a workbench wants pointed out in this frame
        self.benches: dict[object, Any] = {}  # the workbenches' state, which screenshots share
        self.left_behind: list[Path] = []  # unsaved runs from earlier launches, the newest first
        self.restored: list[Path] = []  # those of them that have been opened again
        self._opened = 0  # the ticket of the newest opening
        self._camera_to_come: tuple[int, Scenario, Path | None] | None = None
        self._unacknowledged: dict[str, tuple[int, Any]] = {}

    @property
    def scene(self) -> str:
        return self.snapshot.run.scenario.scene if self.snapshot else self.opening

    @property
    def tab(self) -> Tab:
        return self._tab(self.scene)

    @property
    def playing(self) -> bool:
        return self.snapshot is not None and self.snapshot.playing

    @property
    def values(self) -> Values:
        """The parameters, with those that the physics has yet to acknowledge."""
        known = self.snapshot.run.cursor.values if self.snapshot else {}
        return {**known, **{name: value for name, (_, value) in self._unacknowledged.items()}}

    @property
    def working(self) -> bool:
        """Whether the threads have yet to catch up with what was asked of them."""
        behind = self.physics.acknowledged < self.physics.sent
        newest = self.physics.snapshot
        return behind or (newest is not None and newest.goal is not None) or self.forecaster.busy

    @property
    def opened(self) -> Values:
        """The values that the run was opened with."""
        return {**get_scene(self.scene).params.defaults, **self.tab.opened}

    def overlays(self) -> frozenset[str]:
        switches, scene = self.settings.switches, self.scene
        return frozenset(o.name for o in self.tab.view.overlays if switches.get(f"{scene}.{o.name}", o.on))

    def scenario(self, scene: str = "") -> Scenario:
        """A scene's run as it is shown, with its camera."""
        tab = self._tab(scene or self.scene)
        assert tab.snapshot, "the scene has been opened"
        return replace(tab.snapshot.run.scenario, view=tab.camera.saved())

    def update(self) -> None:
        """Takes in what the threads have made. Called once a frame."""
        self._set_horizon()
        acknowledged, snapshot = self.physics.acknowledged, self.physics.snapshot  # in this order
        while not self.physics.errors.empty():
            self.notices.fail(self.physics.errors.get(), "physics")
        self._unacknowledged = {n: sent for n, sent in self._unacknowledged.items() if sent[0] > acknowledged}
        if acknowledged >= self._opened:
            self.opening = ""
        if snapshot:
            self.snapshot = self._tab(snapshot.run.scenario.scene).snapshot = snapshot
            self.tick = snapshot.tick_to_show(time.perf_counter())
            self._take_up_camera(acknowledged)
        self.forecast = self._forecast_for(snapshot) if snapshot and self.settings.forecast else None
        self.tasks.poll()
        self.notices.expire()

    def waits(self, seconds: float) -> bool:
        """Gives the threads some time; True if they are still working after it."""
        self._set_horizon()
        deadline = time.monotonic() + seconds
        while self.working and time.monotonic() < deadline:
            time.sleep(0.001)
        return self.working

    def settle(self) -> None:
        """Waits for the threads, and raises their first error: for pictures, which must not show a guess."""
        self.waits(math.inf)
        if not self.physics.errors.empty():
            raise self.physics.errors.get()
        self.update()

    def open(self, scenario: Scenario, path: Path | None = None, *, unsaved: bool = False) -> None:
        """Plays a scenario from its start or, if it was saved at some moment, waits there."""
        tab = self._tab(scenario.scene)
        if tab.snapshot:
            self._record(tab, Step(self.scenario(scenario.scene), scenario))
        self._open(scenario, path if path and path.suffix.lower() == ".toml" else None)  # for Save to write
        if scenario.notes:
            self.notices.say(" ".join(scenario.notes), "notes")
        tab.changes += 1
        tab.saved = tab.saved if unsaved else tab.changes

    def show_pages(self, scene: str, **pages: str) -> None:
        """`left` and `right` name the pages for the side panels."""
        self.settings.tabs |= {f"{scene}.{side}": page for side, page in pages.items()}

    def switch(self, scene: str) -> None:
        if scene != (self.opening or self.scene):
            self._unacknowledged.clear()
            self.opening, self._opened = scene, self.physics.switch(scene)

    def set(self, changes: Values, *, continuing: bool = False) -> None:
        """An edit that can be undone. One that is `continuing` a drag joins the step before it."""
        values, tab = self.values, self.tab
        if not self.steer(changes, reviving=True):
            return
        before = {name: values[name] for name in changes}
        last = tab.undo[-1] if tab.undo else None
        if (
            continuing
            and last
            and not isinstance(last.before, Scenario)
            and last.before.keys() == before.keys()
        ):
            tab.undo[-1] = Step(last.before, changes)
        else:
            self._record(tab, Step(before, changes))

    def steer(self, changes: Values, *, reviving: bool = False) -> bool:
        """An edit by keys or mouse, which is recorded in the run but is no step to undo."""
        if self.snapshot is None or self.opening:
            return False
        self.notices.dismiss("physics")
        ticket = self.physics.set(changes, reviving=reviving)
        self._unacknowledged |= {name: (ticket, value) for name, value in changes.items()}
        self.tab.changes += 1
        return True

    def undo(self) -> None:
        if self.tab.undo and not self.opening:
            step = self.tab.undo.pop()
            # Redo brings back the run as it stands now, with all the driving since it was opened.
            self.tab.redo.append(
                step._replace(after=self.scenario()) if isinstance(step.after, Scenario) else step
            )
            self._apply(step.before)

    def redo(self) -> None:
        if self.tab.redo and not self.opening:
            self.tab.undo.append(self.tab.redo.pop())
            self._apply(self.tab.undo[-1].after)

    def play(self, playing: bool) -> None:
        self.physics.pace(playing, self.speed)

    def set_speed(self, speed: float) -> None:
        self.speed = min(max(speed, SPEEDS[0]), SPEEDS[-1])
        self.physics.pace(None, self.speed)

    def seek(self, seconds: float) -> None:
        self.physics.seek(max(round(seconds * TICKS_PER_SECOND), 0))

    def restart(self) -> None:
        self.physics.restart()
        self.play(True)

    def toggle_pin(self) -> None:
        if self.snapshot:
            self.physics.pin(self.snapshot.pinned is None)

    def close(self) -> bool:
        """False if a thread could not be stopped."""
        self.tasks.close(patience=10.0)
        self.forecaster.stop()
        return self.physics.stop(patience=1.0)

    def _set_horizon(self) -> None:
        self.forecaster.set_horizon(round(self.settings.horizon * TICKS_PER_SECOND) * self.settings.forecast)

    def _tab(self, scene: str) -> Tab:
        if scene not in self.tabs:
            view = get_view(scene)
            self.tabs[scene] = Tab(view, Camera(view))
        return self.tabs[scene]

    def _open(self, scenario: Scenario, path: Path | None) -> None:
        self.notices.dismiss("physics")
        self._unacknowledged.clear()
        self.opening = scenario.scene
        self._opened = self.physics.open(
            scenario, ticks_in("time", scenario.time or 0), scenario.time is None
        )
        self._camera_to_come = (self._opened, scenario, path)

    def _take_up_camera(self, acknowledged: int) -> None:
        """A scenario's camera and path wait until the physics has accepted the scenario."""
        if not self._camera_to_come or self._camera_to_come[0] > acknowledged or not self.snapshot:
            return
        (_, scenario, path), self._camera_to_come = self._camera_to_come, None
        if self.snapshot.run.scenario.view is scenario.view:
            self.tab.camera, self.tab.path, self.tab.opened = Camera(self.tab.view), path, scenario.params
            try:
                self.tab.camera.restore(scenario.view)
            except InputError as error:
                self.notices.fail(InputError(f"{path}: {error}") if path else error)

    def _forecast_for(self, snapshot: Snapshot) -> Forecast | None:
        """The newest one, even if an edit has just outdated it: a gap would flicker during a drag."""
        forecast, cursor = self.forecaster.newest, snapshot.run.cursor
        fits = forecast and forecast.end.scene is cursor.scene and len(forecast.columns) == len(cursor.row)
        return (
            forecast if forecast and fits and forecast.first < forecast.last(self.tick) > self.tick else None
        )

    def _apply(self, state: Values | Scenario) -> None:
        if isinstance(state, Scenario):
            self._open(state, None)
            self.tab.changes += 1
        else:
            self.steer(state, reviving=True)

    @staticmethod
    def _record(tab: Tab, step: Step) -> None:
        tab.undo = [*tab.undo[-_MOST_UNDO:], step]
        tab.redo.clear()
