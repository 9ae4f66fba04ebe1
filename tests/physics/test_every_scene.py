"""Properties that each registered scene must have."""

import numpy as np
import pytest
from physics_support import ran, whole_history

from kinelab.physics import SCENE_NAMES, InputError, Simulation
from kinelab.physics.scenes import get_scene
from kinelab.physics.spec.params import Choice, Flag, Integer, Number, Vector

pytestmark = [
    pytest.mark.parametrize("scene", SCENE_NAMES),
    pytest.mark.filterwarnings(
        "ignore:Waves|The sea is calm|Flying out|No track_file"
    ),  # random settings earn these cautions
]


def slider_ends(param):
    if isinstance(param, Vector):
        return [{f"{param.name}.{axis}": end} for axis in "xyz" for end in param.slider]
    if isinstance(param, Number):
        return [{param.name: end} for end in param.slider]
    options = param.options if isinstance(param, Choice) else (False, True) if isinstance(param, Flag) else ()
    return [{param.name: option} for option in options]


def any_setting(param, random):
    if isinstance(param, Number) and not isinstance(param, Integer):
        return {param.name: random.uniform(*param.slider, 3 if isinstance(param, Vector) else None)}
    return random.choice(slider_ends(param))


def played(scene, seed, **options):
    """Twelve seconds or so of a user who moves live sliders at random."""
    random, sim = np.random.default_rng(seed), Simulation(scene, **options)
    live = [param for param in sim.scene.params if param.live and not param.hidden]
    for _ in range(30):
        sim.step(int(random.integers(0, 80)))
        sim.set(**any_setting(random.choice(live), random))
    sim.step(10)
    return sim


@pytest.mark.parametrize("seed", range(3))
def test_one_long_advance_equals_many_short_ones(scene, seed):
    random, sim = np.random.default_rng(seed), Simulation(scene)
    while sim.time < 12:
        sim.advance(random.exponential(0.1))
    whole = ran(scene, sim.time)
    assert np.array_equal(whole_history(sim), whole_history(whole))
    assert sim.events == whole.events


@pytest.mark.parametrize("frame_rate", [7, 30, 144])
def test_no_result_depends_on_the_frame_rate(scene, frame_rate):
    sim = Simulation(scene)
    for _ in range(3 * frame_rate):
        sim.advance(1 / frame_rate)
    assert np.array_equal(whole_history(sim), whole_history(ran(scene, 3)))


@pytest.mark.parametrize("seed", range(4))
def test_a_saved_run_with_edits_replays_to_the_bit(scene, seed, tmp_path):
    sim = played(scene, seed)
    sim.save(tmp_path / "run.toml")
    replay = ran(tmp_path / "run.toml", sim.time)
    assert np.array_equal(whole_history(replay), whole_history(sim))
    assert (replay.events, replay.params) == (sim.events, sim.params)


def test_rewinding_and_stepping_again_gives_the_same_bits(scene):
    sim = played(scene, 9)
    end, channels = sim.tick, sim.channels
    for tick in (0, 1, 511, 512, 513, end - 1):
        sim.seek(tick / 100)
        sim.step(end - tick)
        assert sim.channels == channels


# The only ends that may be refused: each needs a file or a table beside it.
INCOMPLETE = [{"hull": "mesh"}, {"vehicle": "custom"}]


@pytest.mark.parametrize("start", [0, 1])
def test_every_slider_at_either_end_is_taken_up_and_stays_finite(scene, start):
    for param in get_scene(scene).params:
        for change in slider_ends(param):
            sim = ran(scene, start)
            if change in INCOMPLETE:
                with pytest.raises(InputError, match=";"):
                    sim.set(**change)
                continue
            sim.set(**change)
            sim.advance(3)
            ((name, value),) = change.items()
            taken = sim.params[param.name]
            assert (taken["xyz".index(name[-1])] if isinstance(param, Vector) else taken) == value
            assert sim.time == (start + 3 if param.live else 3)
            assert np.isfinite(whole_history(sim)).all(), change
            assert all(isinstance(line.value, str) or np.isfinite(line.value) for line in sim.readouts), (
                change
            )


def test_all_sliders_at_random_ends_stay_finite_and_are_seldom_too_stiff(scene):
    refusals = []
    for seed in range(8):
        random, changes = np.random.default_rng(seed), {}
        for param in get_scene(scene).params:
            if not param.hidden and slider_ends(param):
                changes |= random.choice(slider_ends(param))
        try:
            assert np.isfinite(whole_history(ran(scene, 2, **changes))).all()
        except InputError as refusal:
            refusals.append(str(refusal))
    assert len(refusals) <= 1 and all("the largest value that works" in refusal for refusal in refusals)


def test_each_main_slider_changes_the_run(scene):
    for param in get_scene(scene).params:
        if param.main:
            needs = {param.when[0]: param.when[1]} if param.when else {}
            needs |= {"sea": "regular"} if param.name.startswith("wave_") else {}
            plain = whole_history(ran(scene, 5, **needs))
            runs = (whole_history(ran(scene, 5, **needs, **change)) for change in slider_ends(param))
            assert any(not np.array_equal(run, plain) for run in runs), param.name


def test_declarations_are_whole(scene):
    declared = get_scene(scene)
    names = [channel.name for channel in declared.channels_for(declared.params.defaults)]
    assert len(set(names)) == len(names)
    for param in declared.params:
        assert param.help and param.group
        if isinstance(param, Number):
            assert param.limits[0] <= param.slider[0] < param.slider[1] <= param.limits[1], param.name
            assert param.slider[0] <= np.min(param.default) <= np.max(param.default) <= param.slider[1]
            assert param.slider[0] > 0 or not param.log
        if param.when:
            assert set(param.when[1:]) <= set(declared.params[param.when[0]].options)
