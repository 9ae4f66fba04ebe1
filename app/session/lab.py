"""What the user is working on. The panels read it and call it; it talks to the threads."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from kinelab.app.frames.camera import Camera
from kinelab.app.live.forecast import Forecast, Forecaster
from kinelab.app.live.physics_thread import PhysicsThread
from kinelab.app.live.preparation import Progress
from kinelab.app.live.rerun import Replay
from kinelab.app.live.snapshot import Snapshot
from kinelab.app.live.tasks import Tasks
from kinelab.app.live.undo import Receipt
from kinelab.app.live.watcher import Watch
from kinelab.app.plotting.compared import THIS_RUN, PinnedRun, named
from kinelab.app.session.draft import Draft
from kinelab.app.session.notices import Notices
from kinelab.app.session.page_state import PageState
from kinelab.app.session.plotted import Plotted, Showing
from kinelab.app.session.set_aside import SetAside
from kinelab.app.session.settings import Settings
from kinelab.app.session.tab import Before, Tab
from kinelab.physics import InputError, Scenario
from kinelab.physics.appearance import checked_appearances
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.scenes import get_scene
from kinelab.physics.spec.params import Values
from kinelab.physics.spec.scene import Scene
from kinelab.physics.study import FROM_START, LIVE, Span, Study

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0)


class Unopened(NamedTuple):
    """A user's scene that is still loading, or has a mistake. Saving its file tries it again."""

    watch: Watch
    try_again: Callable[[Path], None]


def _compared(snapshot: Snapshot) -> object:
    """The pins' names can change only with this."""
    return snapshot.revision, [(id(pinned.pin), pinned.run) for pinned in snapshot.pins]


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
        self.pins: tuple[PinnedRun, ...] = ()  # of the scene on show, each with a name
        self.run_name = THIS_RUN  # what it is called beside them
        self.tick = 0.0  # the one being shown, which may fall between two
        self.speed = 1.0
        self.filmed_at: float | None = None  # the speed of the video that this lab is drawing, if any
        self.opening = ""  # the scene that is on its way
        self.awaited: Scenario | None = None  # and the run that was last asked for
        self.pages = PageState(self.tasks)
        self.plotted = Plotted(self.tasks)
        self.set_aside = SetAside()
        self.trusted: set[Path] = set()  # the scenes' files that the user has chosen to run
        self.unopened: Unopened | None = None
        self._opened = 0  # the ticket of the newest opening
        self._arriving: dict[int, Callable[[], None]] = {}  # by ticket: what to do if an opening is accepted
        self._gesture = 0
        self._replay: tuple[str, Replay | None] | None = None  # as the physics was last told
        self._unacknowledged: dict[str, tuple[int, Any]] = {}

    @property
    def scene(self) -> str:
        """The key of the scene on show: its name, or its file's path."""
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
        recording = newest is not None and (newest.goal is not None or newest.behind)
        return behind or recording or self.forecaster.busy

    @property
    def preparing(self) -> Progress | None:
        """The slow work that a run or its forecast is waiting for."""
        return self.physics.preparation.now or self.forecaster.preparation.now

    @property
    def opened(self) -> Values:
        """The values that the run was opened with."""
        return {**self.tab.scene.params.defaults, **self.tab.draft.opened}

    @property
    def study(self) -> Study:
        return self.tab.draft.study

    @property
    def time_range(self) -> Span:
        """What the plots show."""
        return self.study.time_range or self.plotted.fit

    @property
    def loop(self) -> Span:
        """What plays over and over while edits act from the start."""
        return self.study.loop or self.plotted.fit

    def overlays(self) -> frozenset[str]:
        switches, scene = self.settings.switches, self.scene
        return frozenset(o.name for o in self.tab.view.overlays if switches.get(f"{scene}.{o.name}", o.on))

    def scenario(self, scene: str = "") -> Scenario:
        """A scene's run as it is shown, with its camera and its study."""
        tab = self._tab(scene or self.scene)
        return tab.as_shown(tab.draft.scenario)

    def update(self) -> None:
        """Takes in what the threads have made. Called once a frame."""
        self._set_horizon()
        acknowledged, snapshot = self.physics.acknowledged, self.physics.snapshot  # in this order
        acknowledged = max(acknowledged, snapshot.ticket if snapshot else 0)
        sources = {
            "physics": self.physics.errors,
            "pinned": self.physics.pin_errors,
            "forecast": self.forecaster.errors,
        }
        for topic, errors in sources.items():
            for error in errors.drain():
                self.notices.fail(error, topic)
        self._take_receipts(acknowledged)
        self._unacknowledged = {n: sent for n, sent in self._unacknowledged.items() if sent[0] > acknowledged}
        if acknowledged >= self._opened:
            self.opening = ""
        if snapshot:
            if not self.snapshot or _compared(snapshot) != _compared(self.snapshot):
                self.run_name, self.pins = named(snapshot.run, snapshot.pins)
            self.snapshot, self.tick = snapshot, snapshot.tick_to_show(time.perf_counter())
            self.tab.take(snapshot.run.cursor.scene)
            if snapshot.ticket == acknowledged:  # an older one may be of a run that has been displaced
                self.tab.draft.scenario = snapshot.scenario
        self.forecast = self._forecast_for(snapshot) if snapshot and self.settings.forecast else None
        if snapshot and snapshot.ticket >= self._opened:
            self._keep_replay()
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
        sent = None
        while sent != self.physics.sent or self.plotted.odds.settle():  # taking in a run may ask for more
            sent = self.physics.sent
            self.waits(math.inf)
            for errors in (self.physics.errors, self.forecaster.errors):
                if not errors.empty():
                    raise errors.get()
            self.update()

    def open(
        self,
        scenario: Scenario,
        path: Path | None = None,
        *,
        unsaved: bool = False,
        then: Callable[[Draft], None] = lambda draft: None,
    ) -> None:
        """Plays a scenario from its start or, if it was saved at some moment, waits there.

        `path` is the file that it came from. `then` is called once the physics has accepted it.
        """
        draft = Draft(scenario, scenario.params, source=path, changes=int(unsaved))
        draft.appearance = checked_appearances(scenario.appearance)

        def arrived() -> None:
            draft.path = path if path and path.suffix.lower() == ".toml" else None
            if scenario.notes:
                self.notices.say(" ".join(scenario.notes), "notes")
            then(draft)

        if scenario.scene not in self.tabs:
            self.tabs[scenario.scene] = Tab.of(scenario.definition)
        draft.study = self.tabs[scenario.scene].study_for(scenario, path)
        self.trusted |= {scenario.version.path} if scenario.version else set()
        self.unopened = None
        self.notices.dismiss("physics")
        self.notices.dismiss("scene")
        self._unacknowledged.clear()
        self.opening, self._opened = scenario.scene, self.physics.open(scenario, draft)
        self._arriving[self._opened], self.awaited = arrived, scenario

    def reload(self, scene: Scene) -> None:
        """Carries the run on show over to another version of its scene."""
        for topic in ("physics", "view"):
            self.notices.dismiss(topic)
        self._unacknowledged.clear()
        self.physics.reload(scene)

    def show_pages(self, scene: str) -> None:
        """Turns the side panels to the scene's own pages."""
        pages = reversed(self._tab(scene).view.pages)  # the first on each side is the one to show
        self.settings.tabs |= {f"{scene}.{page.side}": page.title for page in pages}

    def switch(self, scene: str) -> None:
        if scene != (self.opening or self.scene):
            self.unopened = None
            self._unacknowledged.clear()
            self.opening, self._opened = scene, self.physics.switch(scene, self._tab(scene).draft)

    def set(self, changes: Values, *, continuing: bool = False, from_start: bool = False) -> None:
        """An edit that can be undone. One that is `continuing` a drag joins the step before it.

        It acts `from_start` if that is asked for, or is the way that edits act now.
        """
        self._gesture += not continuing
        if self.snapshot and not self.opening:
            from_start |= self.tab.from_start
            if not continuing or self.tab.before is None:
                self._keep_before()
            if self.tab.before and not from_start:
                self.tab.before = self.tab.before._replace(live=changes)
            self._edit(changes, self._gesture, from_start)

    def steer(self, changes: Values) -> None:
        """An edit by keys or mouse, which is recorded in the run but is no step to undo."""
        if self.snapshot and not self.opening:
            if self.tab.from_start:
                self.set_edit_mode(LIVE)
                self.notices.say("Steering acts at once, so edits are live now.", "mode")
            self.tab.before = None
            self._edit(changes, None, False)

    def set_edit_mode(self, mode: str) -> None:
        """Sliders that were moved in mid-run keep their values, which then hold from the start."""
        if not self.snapshot or self.opening:
            return
        moved, self.tab.before = self.tab.before is not None and self.tab.before.live, None
        self.change_study(edit_mode=mode)
        self.plotted.held = False
        self._keep_replay()
        if mode == FROM_START:
            if moved:
                self._keep_before()
            if self.tick > self.loop[1] * TICKS_PER_SECOND:
                self.seek(self.loop[0])
            self._gesture += 1
            self.physics.move_edits_to_start(self._gesture)

    def change_study(self, *, work: bool = False, **changes: Any) -> None:
        """`work` is what would be a loss, unlike a zoom; it makes the run unsaved."""
        self.tab.draft.study = replace(self.study, **changes)
        self.tab.draft.changes += work

    def undo(self) -> None:
        self.notices.dismiss("physics")
        self.tab.before = None
        self.tab.edits_made += 1
        self.physics.undo()

    def redo(self) -> None:
        self.notices.dismiss("physics")
        self.tab.before = None
        self.tab.edits_made += 1
        self.physics.redo()

    def play(self, playing: bool) -> None:
        self.physics.pace(playing, self.speed)

    def set_speed(self, speed: float) -> None:
        self.speed = min(max(speed, SPEEDS[0]), SPEEDS[-1])
        self.physics.pace(None, self.speed)

    def seek(self, seconds: float) -> None:
        self.physics.seek(max(round(seconds * TICKS_PER_SECOND), 0))

    def restart(self) -> None:
        self.tab.before = self.tab.before if self.tab.from_start else None
        self.physics.restart()
        self.play(True)

    def toggle_pin(self) -> None:
        if self.snapshot:
            self.tab.before = None
            self.physics.toggle_pin()

    def close(self) -> bool:
        """False if a thread could not be stopped."""
        ended = self.tasks.close(patience=10.0)
        self.forecaster.stop()
        stopped = self.physics.stop(patience=1.0)
        self._take_receipts(self.physics.sent)
        return stopped and ended

    def _set_horizon(self) -> None:
        self.forecaster.set_horizon(round(self.settings.horizon * TICKS_PER_SECOND) * self.settings.forecast)

    def _tab(self, scene: str) -> Tab:
        """A user's scene gets its tab when it is opened, so none is ever loaded here."""
        if scene not in self.tabs:
            self.tabs[scene] = Tab.of(get_scene(scene))
        return self.tabs[scene]

    def _edit(self, changes: Values, gesture: int | None, from_start: bool) -> None:
        self.notices.dismiss("physics")
        self.tab.edits_made += 1
        if from_start and gesture is not None:
            ticket = self.physics.set_from_start(changes, gesture)
        else:
            ticket = self.physics.set(changes, gesture)
        self._unacknowledged |= {name: (ticket, value) for name, value in changes.items()}

    def _keep_before(self) -> None:
        assert self.snapshot
        self.tab.before = Before(self.snapshot.run, None if self.tab.from_start else self.forecast)

    def _keep_replay(self) -> None:
        """Brings the plots up to date, and with them the stretch that the physics loops."""
        assert self.snapshot
        showing = Showing(
            self.tab, self.snapshot.run, self.run_name, self.pins, self.forecast, self.tick, self.playing
        )
        self.plotted.update(showing, self.settings)
        until, first, last = (round(time * TICKS_PER_SECOND) for time in (self.tab.duration, *self.loop))
        wanted = self.scene, Replay(until, first, max(last, first + 1)) if self.tab.from_start else None
        if wanted != self._replay and (wanted[1] or (self._replay and self._replay[0] == self.scene)):
            self.physics.replay(*wanted)
        self._replay = wanted

    def _take_receipts(self, acknowledged: int) -> None:
        """Nothing about a run changes here until the physics has accepted the change."""
        receipts = self.physics.receipts
        while receipts and receipts[0].ticket <= acknowledged:
            receipt = receipts.popleft()
            tab = self._tab(receipt.scenario.scene)
            tab.undo, tab.redo = receipt.steps
            scene, draft = receipt.scenario.definition, tab.draft
            if receipt.tag is not draft:
                self._take_up(tab, receipt)
            elif scene is tab.scene:
                draft.changes += 1
            else:  # a reload, which is no edit
                opened = replace(draft.scenario, params=draft.opened, edits=(), time=None)
                draft.opened, draft.copied = opened.carried_to(scene).params, None
                tab.take(scene)
            tab.draft.scenario = receipt.scenario
            tab.draft.study = replace(tab.draft.study, pins=receipt.pins)
        self._arriving = {ticket: then for ticket, then in self._arriving.items() if ticket > acknowledged}

    def _take_up(self, tab: Tab, receipt: Receipt) -> None:
        """Another run takes a tab: by an opening, or by the undo or redo of one."""
        old, draft = tab.draft, receipt.tag
        if receipt.displaced:
            old.scenario = tab.as_shown(receipt.displaced.scenario)
            old.copied = None
            self.set_aside.add(old)
        self.set_aside.take_back(draft)
        tab.take(receipt.scenario.definition)
        # The file of a run that comes back may have been saved over meanwhile, so Save asks again.
        tab.draft, tab.camera, draft.path = draft, Camera(tab.view), None
        tab.before, self._replay = None, None
        try:
            tab.camera.restore(draft.scenario.view)
        except InputError as error:
            self.notices.fail(InputError(f"{draft.source}: {error}") if draft.source else error)
        if arrived := self._arriving.get(receipt.ticket):
            arrived()

    def _forecast_for(self, snapshot: Snapshot) -> Forecast | None:
        """The newest one, even if an edit has just outdated it: a gap would flicker during a drag."""
        forecast, cursor = self.forecaster.newest, snapshot.run.cursor
        fits = forecast and forecast.end.scene is cursor.scene and len(forecast.columns) == len(cursor.row)
        return (
            forecast if forecast and fits and forecast.first < forecast.last(self.tick) > self.tick else None
        )
