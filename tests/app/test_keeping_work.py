"""Nothing that the user made is lost: not to an opening, a refusal, an export or a fault on a thread."""

import contextlib
import os
import threading
import time

import platformdirs
import pytest
from app_support import lab_with

from kinelab.app.live import pins
from kinelab.app.live.forecast import Forecaster
from kinelab.app.live.snapshot import Run
from kinelab.app.session import documents, recovery
from kinelab.app.session.lab import Lab
from kinelab.app.session.recovery import Recovery
from kinelab.app.session.settings import Settings
from kinelab.physics import InputError, Scenario, Simulation, SimulationError
from kinelab.physics.formats.sources import open_source
from kinelab.physics.scenario import Edit

TOO_STIFF = {"damping_scale": 1e9}
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n"


@pytest.fixture(autouse=True)
def copies(tmp_path, monkeypatch):
    """The folder of recovery copies, which are brought up to date at every turn."""
    monkeypatch.setattr(platformdirs, "user_state_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr(recovery, "_INTERVAL", 0)
    return tmp_path / "unsaved"


def finish(lab, keeper=None):
    """Turns of the window's loop, until all that was asked for is done."""
    for _ in range(4):
        assert not lab.waits(60)
        lab.update()
        if keeper:
            keeper.keep_up()
        for task in lab.tasks.running:
            task.thread.join(60)
    lab.update()


def told(lab):
    """The notices so far, which are then dismissed."""
    shown, lab.notices.shown = lab.notices.shown, []
    return " ".join(notice.text for notice in shown)


@contextlib.contextmanager
def held(lab):
    """The physics takes all that is sent meanwhile in one go."""
    entered, gate = threading.Event(), threading.Event()
    lab.physics._send(lambda: (entered.set(), gate.wait(60)))
    entered.wait(60)
    try:
        yield
    finally:
        gate.set()


@contextlib.contextmanager
def launched():
    with lab_with("touchdown", forecast=False) as lab:
        keeper = Recovery(lab)
        try:
            yield lab, keeper
        finally:
            lab.close()
            keeper.close()


def masses(paths):
    return sorted(Simulation(path).params["mass"] for path in paths)


def kept(folder):
    return masses(folder.glob("[!.]*.toml"))


def offered_at_launch():
    lab = Lab(Settings())
    lab.close()
    Recovery(lab).close()
    return lab.set_aside.copies


def state(lab):
    return lab.tab.undo, lab.tab.redo, lab.tab.draft, lab.tab.draft.changes, lab.tab.path, lab.values


@pytest.mark.parametrize("copied_first", [False, True])
@pytest.mark.parametrize("unsaved", [False, True])
def test_a_run_that_is_opened_over_stays_recoverable(copies, copied_first, unsaved):
    with launched() as (lab, keeper):
        lab.set({"mass": 1111})
        if copied_first:
            finish(lab, keeper)
        lab.open(Scenario("touchdown", {"mass": 2222.0}), unsaved=unsaved)
        finish(lab, keeper)
        assert kept(copies) == [1111, 2222][: 1 + unsaved]  # what a crash would leave
        assert masses(lab.set_aside.copies) == [1111] and "Unsaved runs" in told(lab)
    assert masses(offered_at_launch()) == [1111, 2222][: 1 + unsaved]


def test_quitting_at_once_keeps_the_last_edit_of_every_run():
    with launched() as (lab, _), held(lab):
        lab.set({"mass": 1111})
        lab.open(Scenario("touchdown", {"mass": 2222.0}), unsaved=True)
        lab.switch("splashdown")
    assert masses(offered_at_launch()) == [1111, 2222]


def test_undo_and_redo_of_an_opening_keep_one_copy_of_each_run(copies, tmp_path):
    with launched() as (lab, keeper):
        lab.set({"mass": 1111})
        lab.open(Scenario("touchdown", {"mass": 2222.0}), unsaved=True)
        for act, aside in [(lab.undo, 2222), (lab.redo, 1111)] * 2:
            act()
            finish(lab, keeper)
            assert kept(copies) == [1111, 2222] and masses(lab.set_aside.copies) == [aside]
        documents.save(lab, tmp_path / "run.toml")
        finish(lab, keeper)
        assert kept(copies) == [1111]


def test_restoring_one_run_over_another_keeps_both(copies):
    with launched() as (lab, _):
        lab.set({"mass": 1111})
    with launched() as (lab, keeper):
        lab.set({"mass": 2222})
        for shown, aside in ((1111, 2222), (2222, 1111)):
            documents.restore(lab, lab.set_aside.copies[0])
            finish(lab, keeper)
            assert (lab.values["mass"], masses(lab.set_aside.copies)) == (shown, [aside])
            assert kept(copies) == [1111, 2222]
        documents.discard(lab, lab.set_aside.copies[0])
    assert kept(copies) == [2222]


def test_a_restored_run_that_is_opened_over_at_once_is_kept():
    with launched() as (lab, _):
        lab.set({"mass": 1111})
    with launched() as (lab, keeper):
        documents.restore(lab, lab.set_aside.copies[0])
        finish(lab)
        lab.open(Scenario("touchdown"))
        finish(lab, keeper)
    assert masses(offered_at_launch()) == [1111]


def test_only_old_copies_are_thinned_out(copies):
    copies.mkdir()
    for number in range(30):
        Simulation("touchdown", mass=1000 + number).save(path := copies / f"{number:08x}.touchdown.toml")
        os.utime(path, (time.time() - 86400 * (40 if number < 5 else 1),) * 2)
    assert masses(offered_at_launch()) == kept(copies) == list(range(1005, 1030))


def test_a_copy_that_fails_is_told_once_and_tried_again(copies):
    copies.write_text("in the way")
    with launched() as (lab, keeper):
        lab.set({"mass": 1111})
        finish(lab, keeper)
        assert "no recovery copy" in told(lab)
        finish(lab, keeper)
        assert told(lab) == ""
        copies.unlink()
        finish(lab, keeper)
        assert kept(copies) == [1111]


def test_copies_are_made_while_the_threads_are_busy(copies):
    with launched() as (lab, keeper):
        lab.set({"mass": 1111})
        finish(lab)
        with held(lab):
            keeper.keep_up()
            for task in lab.tasks.running:
                task.thread.join(60)
            assert lab.working and kept(copies) == [1111]


def test_a_save_that_ends_after_an_opening_belongs_to_the_run_that_was_saved(tmp_path):
    with lab_with("touchdown") as lab:
        documents.save(lab, tmp_path / "run.toml")
        lab.open(Scenario("touchdown"), unsaved=True)
        finish(lab)
        assert lab.tab.path is None and lab.tab.draft.unsaved


@pytest.mark.parametrize("refused", ["edit", "opening"])
def test_what_is_refused_leaves_undo_redo_and_the_saved_mark(refused, tmp_path):
    with lab_with("touchdown") as lab:
        lab.set({"mass": 1111})
        lab.set({"mass": 2222})
        lab.undo()
        finish(lab)
        documents.save(lab, tmp_path / "run.toml")
        finish(lab)
        before = state(lab)
        if refused == "edit":
            lab.set(TOO_STIFF)
        else:
            lab.open(Scenario("touchdown", TOO_STIFF), unsaved=True)
        finish(lab)
        assert "too stiff" in told(lab) and state(lab) == before and not lab.tab.draft.unsaved
        lab.redo()
        finish(lab)
        assert lab.values["mass"] == 2222


@pytest.mark.parametrize("step", ["edit", "opening"])
def test_a_refused_undo_or_redo_can_be_tried_again(step, monkeypatch):
    def refuse(*_, **__):
        raise InputError("not now")

    with lab_with("touchdown") as lab:
        usual = lab.values["mass"]
        if step == "edit":
            lab.set({"mass": 1111})
        else:
            lab.open(Scenario("touchdown", {"mass": 1111.0}, time=0.0))
        finish(lab)
        for act, mass in ((lab.undo, usual), (lab.redo, 1111)):
            before = state(lab)
            with monkeypatch.context() as patch:
                patch.setattr(Simulation, "set" if step == "edit" else "__init__", refuse)
                act()
                finish(lab)
            assert "not now" in told(lab) and state(lab) == before
            act()
            finish(lab)
            assert lab.values["mass"] == mass


@pytest.mark.parametrize("drag", [False, True])
@pytest.mark.parametrize(("scales", "last"), [((2, 1e9), 2), ((2, 1e9, 2e9), 2), ((1e9, 3), 3)])
def test_a_valid_edit_beside_a_refused_one_stands_and_undoes(drag, scales, last):
    with lab_with("touchdown") as lab:
        with held(lab):
            for index, scale in enumerate(scales):
                lab.set({"damping_scale": scale}, continuing=drag and index > 0)
        finish(lab)
        assert (lab.values["damping_scale"], len(lab.tab.undo)) == (last, 1)
        lab.undo()
        finish(lab)
        assert lab.values["damping_scale"] == 1


def test_every_moment_has_the_values_of_its_own_tick():
    edits = (Edit(100, {"throttle": 0.5}), Edit(200, {"gravity": 5.0}), Edit(300, {"throttle": 1.0}))
    scenario = Scenario("touchdown", edits=edits)
    usual = scenario.values["gravity"]
    expected = {60: (0, usual), 99: (0, usual), 100: (0.5, usual), 299: (0.5, 5), 300: (1, 5), 400: (1, 5)}
    with lab_with(scenario) as lab:
        lab.toggle_pin()
        lab.seek(5)
        lab.settle()
        ahead = lab.snapshot.run
        lab.seek(0.5)
        lab.settle()
        for tick, values in expected.items():
            runs = (ahead, lab.snapshot.run, lab.snapshot.pinned)
            moments = [run.moment(tick + share) for run in runs for share in (0, 0.5)]
            for moment in (*moments, lab.forecast.moment(tick)):
                assert (moment.values["throttle"], moment.values["gravity"]) == values


@pytest.mark.parametrize("fault", [ZeroDivisionError, SystemExit])
@pytest.mark.parametrize(("owner", "name"), [(Forecaster, "_run_ahead"), (Run, "of")])
def test_a_thread_outlives_a_fault_and_tells_it_once(owner, name, fault, monkeypatch):
    def fail(*_):
        raise fault("unforeseen")

    with lab_with("touchdown") as lab:
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, fail)
            for mass, expected in ((1111, 1), (1222, 0)):
                lab.set({"mass": mass})
                assert not lab.waits(10)
                lab.update()
                assert told(lab).count("unforeseen") == expected
        lab.set({"mass": 1333})
        lab.settle()
        assert lab.forecast.end.values["mass"] == 1333


@pytest.mark.parametrize("fault", [ZeroDivisionError, SimulationError])
def test_a_pinned_run_that_fails_says_so_once_and_the_run_goes_on(fault, monkeypatch):
    with lab_with("touchdown") as lab:

        def fail(sim, tick):
            raise fault("unforeseen")

        monkeypatch.setattr(pins, "step_for_a_slice", fail)
        lab.toggle_pin()
        for seconds, expected in ((1, 1), (2, 0)):
            lab.seek(seconds)
            assert not lab.waits(10)
            lab.update()
            assert (lab.tick, told(lab).count("unforeseen")) == (100 * seconds, expected)


def test_a_task_that_exits_is_told_and_ends():
    def leave(task):
        raise SystemExit("unforeseen")

    with lab_with("touchdown") as lab:
        lab.tasks.start("", leave, print)
        finish(lab)
        assert "unforeseen" in told(lab) and not lab.tasks.running


@pytest.mark.parametrize(("write", "name"), [(documents.save, "a.toml"), (documents.export_history, "a.csv")])
@pytest.mark.parametrize("origin", ["body.obj", "vessel.cfg"])
def test_no_save_lands_on_what_the_run_was_read_from(write, name, origin, tmp_path):
    (tmp_path / "body.obj").write_text(TETRAHEDRON)
    (tmp_path / "vessel.cfg").write_text("Mass = 500\nTouchdownPoints = 0 -1 3  -1 -1 -1  1 -1 -1")
    before = (tmp_path / origin).read_bytes()
    os.link(tmp_path / origin, tmp_path / name)
    scenario = open_source(tmp_path / "vessel.cfg").with_params({"mesh_file": tmp_path / "body.obj"})
    with lab_with("touchdown") as lab:
        lab.open(scenario, tmp_path / "vessel.cfg")
        finish(lab)
        for path in (tmp_path / origin, tmp_path / name):
            write(lab, path)
            finish(lab)
            assert f"was read from {origin}" in told(lab) and path.read_bytes() == before
