"""A mistake in a user's scene names its file and line, and takes nothing else down."""

import numpy as np
import pytest
from physics_support import ran
from scene_samples import NEXT_LINE, SPRING, scene_of, spring_with, written

from kinelab.physics import InputError, SceneError, Simulation
from kinelab.physics.authoring import loops


def mistake(path, seconds=3):
    with pytest.raises(SceneError) as raised:
        ran(path, seconds)
    assert "_kinelab" not in str(raised.value) and "\n" not in str(raised.value)
    return raised.value


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("rate.v = (", "SyntaxError"),
        ("rate.v = sine(self.x)", "NameError: name 'sine' is not defined"),
        ("if self.time > 1e9: rate.v = self.stifness", "did you mean 'stiffness'"),
        ("rate.vv = 1", "did you mean 'v'"),
        ("self.x = 2", "set rate.x, or move this to update"),
        ("self.stiffness = 2", "it is a parameter"),
        ("self.memory = 2", "must be declared"),
        ("return self.v, self.x", "would be ignored"),
        ("rate.v = (1, 2)", "one real number"),
        ("raise SystemExit(3)", "SystemExit"),
    ],
)
def test_a_mistake_in_the_equations_is_found_at_once(tmp_path, line, words):
    error = mistake(spring_with(tmp_path, line), 0)
    assert (error.path.name, error.line) == ("scene.py", NEXT_LINE) and words in error.cause


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Mass = number(1)", "lower case"),
        ("mass = number(5, limits=(0, 1))", "out of range"),
        ("mass = number(5, slider=(3, 1))", "a slider is"),
        ("mass = number(5, colour=2)", "colour"),
        ("time = state()", "uses the name time"),
        ("place = vector_state(prefix='')", "already a channel named x"),
        ("def update(self, dt): pass", "def update(self)"),
        ("def __init__(self): pass", "never called"),
    ],
)
def test_a_mistake_in_a_declaration_names_its_line(tmp_path, line, words):
    error = mistake(spring_with(tmp_path, line, indent=4), 0)
    assert error.line == NEXT_LINE and words in error.cause


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("rate.v += np.zeros(2)[int(self.time * 1.999)]", "IndexError"),
        ("np.zeros(2)[10**8 * (self.time > 1.0005)] = 1", "IndexError"),
        ("rate.v += 1 / (self.time < 1.0005)", "ZeroDivisionError"),
        ("rate.v += math.sqrt(1.0005 - self.time)", "ValueError"),
        ("while self.time > 1.0005: rate.v += 1", "does not end"),
    ],
)
def test_a_mistake_in_mid_run_leaves_the_run_at_its_last_good_tick(tmp_path, line, words):
    sim = Simulation(spring_with(tmp_path, line))
    assert not sim.scene.notes
    with pytest.raises(SceneError, match=f"scene.py, line {NEXT_LINE}: .*{words}"):
        sim.advance(3)
    assert sim.time == 1 and np.isfinite(sim.history["x"]).all()
    sim.seek(0.5)
    sim.save(tmp_path / "kept.toml")


def test_an_equation_that_runs_away_is_named(tmp_path):
    error = mistake(spring_with(tmp_path, "rate.v = 1 + self.v * self.v"))
    assert error.line == NEXT_LINE - 3 and "after 1.57 s" in error.cause


@pytest.mark.parametrize("indent", [0, 8])
def test_an_endless_loop_in_plain_python_is_ended_and_an_inner_one_is_not_blamed(
    tmp_path, monkeypatch, indent
):
    monkeypatch.setattr(loops, "_LOADING_PATIENCE", 0.2)
    error = mistake(spring_with(tmp_path, "while True:\n    for i in range(1000): pass", indent))
    assert error.line == NEXT_LINE and "does not end" in error.cause


def test_a_helpers_mistake_is_blamed_on_the_helper(tmp_path):
    written(tmp_path, "import numpy\n\ndef late(t):\n    return numpy.zeros(1)[int(t)]\n", "helper.py")
    error = mistake(written(tmp_path, f"import helper\n{SPRING}        rate.v += helper.late(self.time)\n"))
    assert (error.path.name, error.line) == ("helper.py", 4)


def test_endless_recursion_is_an_error(tmp_path):
    more = "        if self.time > 1: rate.v = deeper(1.0)\n"
    more += "def deeper(x):\n    return deeper(x) + 1 if x else 0.0\n"
    with pytest.warns(UserWarning, match="plain Python"):
        assert "RecursionError" in mistake(written(tmp_path, SPRING + more)).cause


def test_a_scene_that_could_not_replay_is_refused(tmp_path):
    assert "replayed" in mistake(spring_with(tmp_path, "rate.v += 1e-9 * np.random.random()")).cause


@pytest.mark.parametrize(
    ("more", "line"),
    [
        ("        rate.v += 0 * len(str([self.x, None]).split(maxsplit=1)) * math.fsum([1])\n", 0),
        (
            "        rate.v += slow(self.x)\nimport statistics\n"
            "def slow(x):\n    y = 2 * x\n    return 0 * statistics.mean([y])\n",
            4,
        ),
        ("        rate.v += TABLE['a']\nTABLE = {'a': 0.0}\n", 0),
        ("        pass\n        import math\n", 1),
    ],
)
def test_the_note_on_plain_python_names_the_line_that_slows_it(tmp_path, more, line):
    with pytest.warns(UserWarning, match=f"scene.py, line {NEXT_LINE + line} cannot be compiled"):
        assert ran(written(tmp_path, SPRING + more), 1).channels["x"] == pytest.approx(np.cos(2))


@pytest.mark.parametrize(
    ("text", "words"),
    [("", "holds no scene"), (SPRING + SPRING.replace("Spring", "Other"), "holds Other and Spring")],
)
def test_a_file_must_hold_one_scene(tmp_path, text, words):
    assert words in mistake(written(tmp_path, text)).cause


def test_a_bad_vehicle_names_its_line_and_a_live_edit_cannot_add_points(tmp_path):
    body = """
        legs = integer(3, slider=(1, 9))
        mass = number(5)
        def vehicle(self):
            return Vehicle(mass=self.mass, inertia=(1, 1, 1), points=[Point(ZERO, 1, 1, 1, 1)] * self.legs)
    """
    sim = ran(scene_of(tmp_path, "RigidBody", body), 0.1)
    with pytest.raises(SceneError, match="line 9: mass = -1 is out of range"):
        sim.set(mass=-1)
    with pytest.raises(InputError, match="live=False"):
        sim.set(legs=8)
    assert (sim.params["mass"], sim.params["legs"]) == (5, 3)


def test_an_outcomes_mistake_names_its_line(tmp_path):
    sim = ran(spring_with(tmp_path, "@outcome()\ndef last(run): return run.history['xx'][-1]", 4), 1)
    with pytest.raises(SceneError, match=f"line {NEXT_LINE + 1}: .*did you mean 'x'"):
        assert sim.outcomes
