"""The readouts and the list of what a pinned run differs in tell of the moment shown."""

from app_support import panels_with

from kinelab.app.frames.run import Run
from kinelab.physics import Simulation


def test_readouts_use_the_values_of_their_moment():
    sim = Simulation("touchdown")
    sim.advance(0.5)
    before = sim.readouts
    sim.advance(0.5)
    sim.set(mass=2 * sim.params["mass"])
    run = Run.of(sim)
    assert run.readouts(run.moment(50)) == before
    assert run.readouts(run.moment(100)) == sim.readouts != before


def test_the_pinned_list_leaves_out_an_edit_that_is_still_to_come():
    with panels_with("splashdown") as panels:
        lab = panels.lab
        lab.seek(1)
        panels.frames()
        lab.set({"mass": 7000.0})
        lab.seek(2)
        panels.frames()
        lab.toggle_pin()
        lab.seek(0.5)
        panels.frames()
        panels.click("Comparison")
        assert "compared:The same parameters:" in panels.ui.landmarks
