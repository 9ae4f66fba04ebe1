"""Loads a user's scene again when its files are saved. A version takes over only once it has been tried."""

import contextlib
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kinelab.app.frames.camera import Camera
from kinelab.app.frames.frame import frame_of
from kinelab.app.frames.run import Run
from kinelab.app.live.stepping import HISTORY_CAP
from kinelab.app.live.tasks import Task
from kinelab.app.live.watcher import Watch, Watcher
from kinelab.app.session.lab import Lab
from kinelab.app.session.notices import Notice
from kinelab.app.session.vehicles import VehicleReloader
from kinelab.app.views import view_of
from kinelab.physics import KinelabError, Scenario, SceneError, Simulation
from kinelab.physics.core.clock import TICKS_PER_SECOND, Stopped, stopping_unless
from kinelab.physics.scenes import get_scene
from kinelab.physics.spec.params import Param
from kinelab.physics.spec.scene import Scene

TOPIC = "scene"  # of the notices about a scene's code
_TRIAL = 2.0  # s of the processor for trying a run,
_LONGEST_STEP = 8.0  # and for a step that is under way: longer than an endless loop takes to be found
_STEP = 50  # ticks
_AHEAD = 10 * TICKS_PER_SECOND


class _Tried(NamedTuple):
    scenario: Scenario | None = None  # the run under the new version, if that has loaded
    mistake: KinelabError | None = None


class Reloader:
    """It follows the scene on show, and any file that has yet to open."""

    def __init__(self, lab: Lab) -> None:
        self._lab, self._shown, self._unopened = lab, Watcher(), Watcher()
        self._failed: Watch | None = None
        self._task: Task | None = None
        self._vehicle = VehicleReloader(lab)

    def keep_up(self) -> None:
        lab, waiting = self._lab, self._lab.unopened
        version = lab.snapshot.run.scenario.version if lab.snapshot else None
        watch = Watch(version.path, version) if version else None
        if self._failed and self._failed.version is version:
            watch = self._failed
        if self._shown.has_changed(watch) and watch:
            self._reload(watch.path)
        if self._unopened.has_changed(waiting.watch if waiting else None) and waiting:
            waiting.try_again(waiting.watch.path)
        self._vehicle.keep_up()

    def close(self) -> None:
        self._vehicle.close()
        self._shown.stop()
        self._unopened.stop()

    def _reload(self, path: Path) -> None:
        lab = self._lab
        assert lab.snapshot
        if self._task:  # it may never end, and must not hold up the save that mends it
            self._task.give_up()
        old = lab.snapshot.scenario
        self._task = lab.tasks.start(f"Reloading {path.name}", partial(_try, old), partial(self._finish, old))
        self._task.disposable = self._task.compiles = True

    def _finish(self, old: Scenario, tried: _Tried) -> None:
        lab, (new, mistake) = self._lab, tried
        if lab.scene != old.scene or not old.version:
            return
        if mistake is None and new:
            self._take(old, new)
            return
        path = old.version.path
        self._failed = Watch(path, old.version, mistake.path if isinstance(mistake, SceneError) else path)
        choices: dict[str, Callable[[], None]] = (
            {"Use it anyway": partial(self._take, old, new)} if new else {}
        )
        lab.notices.post(Notice(f"{mistake}\nThe last good version runs on.", True, TOPIC, choices))

    def _take(self, old: Scenario, new: Scenario) -> None:
        assert new.version
        self._failed = None
        self._lab.notices.dismiss(TOPIC)
        if new.version is not old.version:
            self._lab.reload(new.definition)
            news = [
                f"Reloaded {new.version.path.name}.",
                *_changes(old.definition, new.definition),
                *new.notes,
            ]
            self._lab.notices.say(" ".join(news), TOPIC)


def _try(old: Scenario, task: Task) -> _Tried:
    """Loads the files, replays the run a little past its present, and draws it."""
    new = None
    try:
        with stopping_unless(lambda: not task.cancelled):
            scene = get_scene(old.scene)
            view = view_of(scene)
        if scene.origin is old.version:
            return _Tried(old)
        carried = old.carried_to(scene)
        sim, new = Simulation(carried, history_cap=HISTORY_CAP), carried
        deadline = time.thread_time() + _TRIAL
        present = round((old.time or 0) * TICKS_PER_SECOND)
        for tick in (0, present, present + _AHEAD):
            with (
                contextlib.suppress(Stopped),
                stopping_unless(lambda: not task.cancelled and time.thread_time() < deadline + _LONGEST_STEP),
            ):
                while sim.tick < tick and time.thread_time() < deadline:
                    sim.step(min(tick - sim.tick, _STEP))
            frame_of(view, Run.of(sim).moment(sim.tick), Camera(view), view.usual_overlays, 1.0)
    except KinelabError as error:
        return _Tried(new, error)
    except Stopped:
        return _Tried()
    return _Tried(new)


def _changes(old: Scene, new: Scene) -> list[str]:
    before, after = ({param.name: param for param in scene.params} for scene in (old, new))

    def differing(part: Callable[[Param], object]) -> list[str]:
        return [name for name in after if name in before and part(after[name]) != part(before[name])]

    lists = {
        "New": [name for name in after if name not in before],
        "Gone": [name for name in before if name not in after],
        "New default for": differing(lambda param: param.default),
        "New unit, with the same figure, for": differing(lambda param: param.unit),
    }
    return [f"{what}{':' * (' ' not in what)} {', '.join(names)}." for what, names in lists.items() if names]
