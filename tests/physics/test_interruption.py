"""However stiff a run is, its kernel can be stopped inside a tick, and the run is none the worse."""

import signal

import numpy as np
import pytest
from physics_support import ran, whole_history

from kinelab.physics import Simulation
from kinelab.physics.core.clock import Stopped, stopping_unless

STIFF = {
    "touchdown": {"height": 0.4, "front_damping": 1e8, "rear_damping": 1e8, "fine_steps": True},
    "splashdown": {"height": 0, "linear_drag": 2e10},
    "dogfight": {"damping": 4.9e5},
}


def stop_at_look(count):
    answers = iter([True] * (count - 1))
    return stopping_unless(lambda: next(answers, False))


@pytest.mark.parametrize("scene", STIFF)
def test_a_stiff_batch_looks_up_from_its_work_and_can_go_on_afterwards(scene):
    ticks = 30 if scene == "dogfight" else 1
    sim = Simulation(scene, **STIFF[scene])
    with pytest.raises(Stopped), stop_at_look(2):  # the first look is before the kernel is called
        sim.step(ticks)
    assert sim.tick == 0
    sim.step(ticks)
    assert np.array_equal(whole_history(sim), whole_history(ran(scene, ticks / 100, **STIFF[scene])))


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="Windows has no timer that sends a signal")
def test_ctrl_c_is_raised_from_inside_the_kernel():
    sim = Simulation("touchdown", **STIFF["touchdown"])
    usual = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.2)
        with pytest.raises(KeyboardInterrupt) as interruption:
            sim.advance(5)
    finally:
        signal.signal(signal.SIGVTALRM, usual)
    assert interruption.traceback[-1].name == "check_wanted"
    assert interruption.traceback[-2].name == "run"
