"""A slider's ±, its band and its cloud, and the summary on the command line."""

import threading
from pathlib import Path

import numpy as np
import pytest
from app_support import kinelab, kinelab_json, lab_with, panels_with, refusal

from kinelab.app.live import ensemble
from kinelab.app.session import spreading
from kinelab.app.session.composing import compose
from kinelab.app.views.shapes import Marker, Solid
from kinelab.physics import Simulation, odds
from kinelab.physics.formats.scenario_file import parse_scenario, scenario_text


@pytest.fixture(autouse=True)
def few_runs(monkeypatch):
    monkeypatch.setattr(ensemble, "RUNS", 25)


def test_a_spread_gives_a_band_a_cloud_and_the_worst_run():
    with panels_with("missile_hit") as panels:
        lab, marks = panels.lab, panels.ui.landmarks
        assert "thrust:±" not in marks and "no odds" not in marks
        lab.set({"thrust": 0.6})
        panels.point("thrust")
        panels.enter("thrust:±", "0.05")
        panels.finish()
        saved, shown = parse_scenario(scenario_text(lab.scenario()), "saved"), lab.plotted.odds.shown
        by_sweep = odds(saved, random=25, duration=shown.summary["duration"])
        assert (
            saved.study.spreads == (("thrust", 0.05),) and by_sweep["outcomes"] == shown.summary["outcomes"]
        )

        channel, runs = lab.plotted.plots[0].channels[0], []
        for row in by_sweep["rows"]:
            runs.append(Simulation(saved, thrust=row["thrust"]))
            runs[-1].advance(shown.summary["duration"])
        edges = np.percentile([run.history[channel] for run in runs], (5, 95), axis=0)
        assert np.allclose(lab.plotted.comparison.band.edges[channel], edges, 1e-5) and np.ptp(edges[:, 200])
        specks = [
            s for s in panels.layout.frame.picture.shapes if isinstance(s, Marker) and s.symbol == "speck"
        ]
        assert sorted(s.position[0] for s in specks) == sorted(run.channels["x"] for run in runs)

        panels.click("odds of")
        panels.click("odds of:miss_distance")
        panels.click(next(name for name in marks if name.startswith("Highest")))
        panels.finish()
        assert lab.values["thrust"] == max(by_sweep["rows"], key=lambda row: row["miss_distance"])["thrust"]
        assert lab.plotted.odds.shown is shown
        panels.click("Back to your settings")
        panels.finish()
        assert lab.values["thrust"] == 0.6 and lab.plotted.odds.shown is shown
        panels.click("no odds")
        assert lab.plotted.comparison.band is None and "no odds" not in marks


def test_a_live_edit_carries_the_spread_along():
    with lab_with("missile_hit") as lab:
        lab.set({"thrust": 0.5})
        lab.seek(1)
        lab.settle()
        lab.set({"thrust": 0.7})
        spreading.set_spread(lab, "thrust", 0.02)
        lab.settle()
        run = lab.plotted.odds.shown.scenario_of(3)
        assert run.values["thrust"] != 0.5
        assert run.edits[0].changes["thrust"] == pytest.approx(run.values["thrust"] + 0.2)
        spreading.visit(lab, lab.plotted.odds.shown, 3)
        lab.settle()
        assert lab.plotted.odds.visiting and lab.scenario().edits == run.edits


def test_a_sampled_table_resumes_and_its_report_gives_the_same_summary(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = ("--vary", "hit_radius=normal(3,4)", "--vary", "thrust=0.5:1", "--seed", "4", "--duration", "20")
    assert kinelab("sweep", "missile", *words, "--random", 10, "--csv", "a.csv").code == 0
    more = ("--random", 30, "--csv", "a.csv", "--resume")
    resumed = kinelab_json("sweep", "missile", *words, *more, "--report", "a.html")
    assert resumed["runs"] == 30 and resumed == kinelab_json("sweep", "a.html", *words, "--random", 30)
    told = kinelab("sweep", "a.html", *words, "--random", 30, "--summary")
    warning = f"{resumed['failed']} of 30 runs failed"
    assert (
        resumed["failed"]
        and warning in told.err
        and warning in Path("a.html").read_text("utf-8")
        and "Median" in told.out
    )
    assert "no run of this sweep" in refusal(
        "sweep", "missile", "--vary", "hit_radius=normal(3,1)", *words[2:], *more
    )


def test_an_end_point_is_placed_by_its_own_runs_parameters():
    with lab_with(Path(__file__).parents[2] / "examples" / "pendulum.py") as lab:
        spreading.set_spread(lab, "length", 0.2)
        lab.settle()
        shapes = compose(lab, lab.snapshot.run.moment(0), 1.5).picture.shapes
        lengths = lab.plotted.odds.shown.table.plan.settings[:, 0]
    specks = np.array([s.position for s in shapes if isinstance(s, Marker) and s.symbol == "speck"])
    pivot = next(s.position for s in shapes if isinstance(s, Solid) and not s.position[0])
    reach = np.hypot(specks[:, 0], specks[:, 2] - pivot[2])
    assert sorted(reach) == pytest.approx(sorted(lengths))


def test_odds_are_finished_and_stand_while_the_plots_outgrow_them(monkeypatch):
    may_run, lean_run = threading.Event(), ensemble.lean_run
    monkeypatch.setattr(ensemble, "lean_run", lambda *given: may_run.wait() and lean_run(*given))
    with lab_with("dogfight") as lab:
        odds = lab.plotted.odds

        def plots_reach(seconds):
            odds.update(lab.tab, lab.scenario(), lab.plotted.plots, seconds * 100)
            return odds.question.ticks / 100

        spreading.set_spread(lab, "stiffness", 0.1)
        assert (plots_reach(15), plots_reach(30)) == (20, 20)
        may_run.set()
        odds.settle()
        may_run.clear()
        assert plots_reach(30) == 40
        assert odds.is_current and odds.shown.is_whole and odds.shown.summary["duration"] == 20
        may_run.set()
        odds.settle()
        assert plots_reach(30) == 40 and odds.is_current and odds.shown.summary["duration"] == 40
