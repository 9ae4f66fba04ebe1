"""What the window reads and writes. Files are handled on other threads, and the run goes on meanwhile."""

import contextlib
import copy
import time
from collections.abc import Generator, Iterator
from dataclasses import replace
from pathlib import Path

from kinelab.app.live.tasks import Task
from kinelab.app.output.clips import Clip
from kinelab.app.output.sizes import parse_size
from kinelab.app.session.capture import Capture, record_clip
from kinelab.app.session.draft import Draft
from kinelab.app.session.lab import Lab
from kinelab.app.session.overwriting import check_scenario_target, check_table_target, check_target
from kinelab.app.views import get_view
from kinelab.physics import Scenario
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.formats.csv_file import history_rows, write_csv
from kinelab.physics.formats.files import reporting_write_errors, unused_path, write_text
from kinelab.physics.formats.picture_file import write_picture
from kinelab.physics.formats.scenario_file import write_scenario
from kinelab.physics.formats.sources import open_source
from kinelab.physics.scenes import get_scene


def prepared(scenario: Scenario) -> Scenario:
    """Does the slow part of opening a scenario, which would stall the running scene and the window."""
    get_scene(scenario.scene).build(scenario.values)
    get_view(scenario.scene).prepare(scenario.values)
    return scenario


def open_scenario(lab: Lab, path: Path) -> None:
    lab.tasks.start(
        f"Opening {path.name}", lambda task: prepared(open_source(path)), lambda found: show(lab, found, path)
    )


def show(lab: Lab, scenario: Scenario, path: Path) -> None:
    """Opens a scenario that came from a file."""

    def opened(_: Draft) -> None:
        lab.settings.remember(path)
        if scenario.time is not None:
            lab.notices.say(
                f"{path.name} is paused at {scenario.time:g} s: Space plays on, and R from the start."
            )

    lab.open(scenario, path, then=opened)


def save(lab: Lab, path: Path) -> None:
    draft, changes, scenario = lab.tab.draft, lab.tab.draft.changes, lab.scenario()

    def write(task: Task) -> None:
        check_scenario_target(path, scenario, draft.source)
        write_scenario(scenario, path)

    def saved(_: None) -> None:
        draft.path, draft.saved = path, changes
        lab.settings.remember(path)
        _announce(lab, path)

    lab.tasks.start("", write, saved)


def export_history(lab: Lab, path: Path) -> None:
    assert lab.snapshot
    history, scenario, source = lab.snapshot.run.recording, lab.scenario(), lab.tab.draft.source

    def rows(task: Task) -> Iterator[list[float]]:
        for count, row in enumerate(history_rows(history)):
            task.report(count / history.ticks)
            yield row

    def write(task: Task) -> None:
        check_target(path, scenario, source)
        write_csv(path, list(history), rows(task))

    lab.tasks.start(f"Exporting {path.name}", write, lambda _: _announce(lab, path))


def save_table(lab: Lab, text: str, language: str, path: Path) -> None:
    def write(task: Task) -> None:
        check_table_target(path, language)
        write_text(path, text)

    lab.tasks.start("", write, lambda _: _announce(lab, path))


def screenshot(lab: Lab, capture: Capture, panels: bool) -> None:
    def steps() -> Generator[float, None, None]:
        size, scale = capture.window
        chosen = lab.settings.picture_size
        try:
            if chosen == "window":
                image = capture.picture(lab, size, panels, scale)
            else:
                yield 0.1  # a frame to say so in: a large picture takes seconds
                image = capture.picture(lab, parse_size(chosen), panels)
        finally:
            capture.tidy()
        # The picture shows a blend of two ticks; the file carries the nearer.
        scenario = replace(lab.scenario(), time=round(lab.tick) / TICKS_PER_SECOND)
        path = _claim(lab, ".png")

        def write(task: Task) -> Path | None:
            with _giving_up(path):
                return write_picture(image, scenario, path)

        lab.tasks.start("", write, lambda beside: _announce(lab, path, beside))

    lab.tasks.drive(
        "" if lab.settings.picture_size == "window" else "Drawing the screenshot", steps(), lambda _: None
    )


def record(lab: Lab, capture: Capture, clip: Clip, suffix: str) -> None:
    assert lab.snapshot
    clip.check(suffix)
    path, scenario, settings = _claim(lab, suffix), lab.scenario(), copy.deepcopy(lab.settings)
    pinned = lab.snapshot.pinned.scenario if lab.snapshot.pinned else None
    if not suffix:
        path.unlink()

    def steps() -> Generator[float, None, Path]:
        with _giving_up(path):
            return (yield from record_clip(capture, scenario, settings, clip, path, pinned))

    lab.tasks.drive(f"Recording {path.name}", steps(), lambda written: _announce(lab, written))


def describe_unsaved(path: Path) -> str:
    with contextlib.suppress(OSError):
        when = time.strftime("%d %b, %H:%M:%S", time.localtime(path.stat().st_mtime))
        return f"{path.stem.rpartition('.')[2].capitalize()}, {when}"
    return path.name


def restore(lab: Lab, path: Path) -> None:
    """Brings back an unsaved run. Its file stays until this launch has kept the run again."""

    def opened(draft: Draft) -> None:
        lab.set_aside.withdraw(path)
        draft.restored_from = path

    lab.tasks.start(
        "Restoring the run",
        lambda task: prepared(open_source(path)),
        lambda scenario: lab.open(scenario, unsaved=True, then=opened),
    )


def discard(lab: Lab, path: Path) -> None:
    lab.set_aside.withdraw(path)
    with contextlib.suppress(OSError):
        path.unlink()


def _claim(lab: Lab, suffix: str) -> Path:
    folder = lab.settings.picture_folder
    with reporting_write_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
    return unused_path(folder / f"{lab.scene}-{time.strftime('%Y%m%d-%H%M%S')}{suffix}")


@contextlib.contextmanager
def _giving_up(claimed: Path) -> Iterator[None]:
    """Removes the empty file that held a name, if the work fails or is cancelled."""
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            if claimed.is_file() and claimed.stat().st_size == 0:
                claimed.unlink()


def _announce(lab: Lab, path: Path, beside: Path | None = None) -> None:
    more = (
        f". The run is too large to ride in the picture, and is in {beside.name} beside it" if beside else ""
    )
    lab.notices.say(f"Saved {path}{more}", "saved")
    print(path, flush=True)
