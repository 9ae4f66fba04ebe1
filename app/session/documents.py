"""What the window reads and writes. Files are handled on other threads, and the run goes on meanwhile."""

import contextlib
import copy
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from kinelab.app.live.tasks import Task
from kinelab.app.live.watcher import Watch
from kinelab.app.output.clips import Clip
from kinelab.app.output.sizes import parse_size
from kinelab.app.session.capture import Capture, record_clip
from kinelab.app.session.draft import Draft
from kinelab.app.session.lab import Lab, Unopened
from kinelab.app.session.notices import Notice
from kinelab.app.session.overwriting import check_scenario_target, check_table_target, check_target
from kinelab.app.views import view_of
from kinelab.app.views.appearances import load_appearances
from kinelab.physics import InputError, Scenario, SceneError, UntrustedScene
from kinelab.physics.authoring.program import stamp_of
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.formats.csv_file import history_rows, write_csv
from kinelab.physics.formats.files import reporting_write_errors, unused_path, write_text
from kinelab.physics.formats.picture_file import write_picture
from kinelab.physics.formats.scenario_file import Trust, write_scenario
from kinelab.physics.formats.sources import open_source
from kinelab.physics.scenes import is_scene_file


def prepared(scenario: Scenario) -> Scenario:
    """Does the slow part of opening a scenario, which would stall the running scene and the window."""
    scene = scenario.definition
    scene.build(scenario.values)
    view_of(scene).prepare(scenario.values)
    for pin in scenario.study.pins or ():
        with contextlib.suppress(InputError):  # the opening tells which pin it is
            prepared(pin.scenario)
    notes = load_appearances(scenario.appearance)
    return replace(scenario, notes=(*scenario.notes, *notes)) if notes else scenario


def load(
    lab: Lab,
    label: str,
    read: Callable[[Trust], Scenario],
    then: Callable[[Scenario], None],
    code: Path | None = None,
) -> None:
    """Reads a scenario on a thread. If it names a scene's file that has not been run yet, the user is asked.

    `code` is the scene's file, where that is known. Saving it starts the reading afresh.
    """
    trusted, stamp = set(lab.trusted), stamp_of(code) if code else None

    def work(task: Task) -> Scenario | UntrustedScene | SceneError:
        try:
            return prepared(read(trusted))
        except (UntrustedScene, SceneError) as refusal:
            return refusal

    def again(file: Path) -> None:
        task.give_up()
        load(lab, label, read, then, file)

    def allow(file: Path) -> None:
        lab.trusted.add(file)
        again(file)

    def done(found: Scenario | UntrustedScene | SceneError) -> None:
        if isinstance(found, UntrustedScene):
            lab.notices.post(_asking(label, found, allow))
        elif isinstance(found, SceneError):
            watch = Watch(code or found.path, None, found.path, stamp or stamp_of(found.path))
            lab.unopened = Unopened(watch, again)
            lab.notices.post(Notice(f"{found}\nIt will open once that is mended and saved.", True, "scene"))
        else:
            then(found)

    task = lab.tasks.start(label, work, done)
    task.disposable = task.compiles = True
    lab.unopened = Unopened(Watch(code, None, code, stamp), again) if code else None


def _asking(label: str, refusal: UntrustedScene, allow: Callable[[Path], None]) -> Notice:
    question = (
        f"{label} needs the scene {refusal.path}\n"
        "That file is a program, which can do anything that you can. Run it only if you trust it."
    )
    return Notice(
        question, topic="trust", choices={"Run it": partial(allow, refusal.path), "Cancel": lambda: None}
    )


def open_scenario(lab: Lab, path: Path) -> None:
    """Choosing a scene's own file is asking to run it."""
    code = path.absolute() if is_scene_file(path) else None
    load(lab, f"Opening {path.name}", partial(open_source, path), lambda found: show(lab, found, path), code)


def open_installed(lab: Lab, name: str) -> None:
    load(lab, f"Opening {name}", partial(open_source, name), lab.open)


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
        announce(lab, path)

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

    lab.tasks.start(f"Exporting {path.name}", write, lambda _: announce(lab, path))


def export_rows(lab: Lab, path: Path, headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    export_file(lab, path, lambda path: write_csv(path, headings, rows))


def export_file(lab: Lab, path: Path, write_to: Callable[[Path], None]) -> None:
    scenario, source = lab.scenario(), lab.tab.draft.source

    def write(task: Task) -> None:
        check_target(path, scenario, source)
        write_to(path)

    lab.tasks.start("", write, lambda _: announce(lab, path))


def save_table(lab: Lab, text: str, language: str, path: Path) -> None:
    def write(task: Task) -> None:
        check_table_target(path, language)
        write_text(path, text)

    lab.tasks.start("", write, lambda _: announce(lab, path))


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

        lab.tasks.start("", write, lambda beside: announce(lab, path, beside))

    lab.tasks.drive(
        "" if lab.settings.picture_size == "window" else "Drawing the screenshot", steps(), lambda _: None
    )


def record(lab: Lab, capture: Capture, clip: Clip, suffix: str) -> None:
    assert lab.snapshot
    clip.check(suffix)
    path, scenario, settings = _claim(lab, suffix), lab.scenario(), copy.deepcopy(lab.settings)
    if not suffix:
        path.unlink()

    def steps() -> Generator[float, None, Path]:
        with _giving_up(path):
            return (yield from record_clip(capture, scenario, settings, clip, path))

    lab.tasks.drive(f"Recording {path.name}", steps(), lambda written: announce(lab, written))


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

    load(lab, "Restoring the run", partial(open_source, path), partial(lab.open, unsaved=True, then=opened))


def discard(lab: Lab, path: Path) -> None:
    lab.set_aside.withdraw(path)
    with contextlib.suppress(OSError):
        path.unlink()


def _claim(lab: Lab, suffix: str) -> Path:
    folder = lab.settings.picture_folder
    with reporting_write_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
    return unused_path(folder / f"{lab.tab.scene.name}-{time.strftime('%Y%m%d-%H%M%S')}{suffix}")


@contextlib.contextmanager
def _giving_up(claimed: Path) -> Iterator[None]:
    """Removes the empty file that held a name, if the work fails or is cancelled."""
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            if claimed.is_file() and claimed.stat().st_size == 0:
                claimed.unlink()


def announce(lab: Lab, path: Path, beside: Path | None = None) -> None:
    more = (
        f". The run is too large to ride in the picture, and is in {beside.name} beside it" if beside else ""
    )
    lab.notices.say(f"Saved {path}{more}", "saved")
    print(path, flush=True)
