"""Every law and option is exported, compiled and flown against Kinelab's target: one program a language."""

import itertools
import shutil
import subprocess
from functools import cache
from typing import NamedTuple

import numpy as np
import pytest
from app_support import kinelab, panels_with, refusal
from scene_samples import PENDULUM
from scipy.interpolate import CubicSpline

from kinelab.app import export
from kinelab.app.output.export.code import UNITY, source_of
from kinelab.app.views import view_of
from kinelab.app.views.view import POSITION, ROTATION, TARGET
from kinelab.physics import Simulation

VELOCITY = ("target_vx", "target_vy", "target_vz")
# What each engine's x, y and z are, in Kinelab's east, north and up, and in its units.
AXES = {"cpp": 100 * np.array([[0, 1, 0], [1, 0, 0], [0, 0, 1]]), "csharp": np.eye(3)[[0, 2, 1]]}


class Case(NamedTuple):
    scene: str
    values: dict
    seconds: float = 16
    frame: float = 0.01  # s
    uneven: bool = False  # its target flies straight, and is shown at any times
    launched: bool = False  # by its Launch, from a class that was exported with the usual start
    within: float = 1e-3  # m; more only where the target turns unseen between two frames


ORBIT = {"launch_pitch": 0, "height": 100, "burn_time": 60, "target_position": (900, 0, 100)}
STILL = {"target_velocity": (0, 0, 0)}
CIRCLING = {"target_velocity": (0, 110, 0), "target_path": "circle", "target_turn_rate": 90}
WEAVE = {"target_path": "weave", "target_turn_rate": 25, "launch_heading": -40, "burn_time": 9}
OPTIONS = {
    "guidance": ("off", "pursuit", "lead", "proportional"),
    "steering_lag": (0, 0.4),
    "field_of_view": (360, 130),
    "fly_out": (False, True),
}
CASES = [
    *(
        Case("missile", WEAVE | dict(zip(OPTIONS, chosen, strict=True)))
        for chosen in itertools.product(*OPTIONS.values())
        if chosen[0] != "off" or chosen[2:] == (130, True)
    ),
    *(
        Case("missile", ORBIT | {"guidance": law, "fly_out": True, "target_velocity": drift}, 50)
        for law, drift in (("lead", (0, 0, 0)), ("proportional", (5, 3, 0)), ("pursuit", (-25, 0, 2)))
    ),
    Case("missile", ORBIT | {"fly_out": True, "field_of_view": 350, "steering_lag": 0.3, **STILL}, 50),
    Case("missile", ORBIT | {"fly_out": True, **CIRCLING}, 40),
    Case(
        "missile", {"burn_time": 1, "free_fall": "constant_speed", "launch_pitch": 5, "max_steering": 9}, 40
    ),
    Case(
        "missile", {"steer_up": 100, "steer_right": 20, "guidance": "off", "steering_lag": 0.2, "range": 6e3}
    ),
    Case("missile", {"steer_up": 200, "guidance": "off", "range": 9000}),  # a loop, through the vertical
    Case("missile", {"thrust": 0, "free_fall": "constant_speed"}),
    Case("missile", {"launch_pitch": 90, "thrust": 0.7, "hit_radius": 0.5}),
    Case("missile", {"launch_pitch": 0, "target_position": (0, -900, 10), "target_velocity": (0, 0, 0)}),
    Case("missile", WEAVE | {"update_rate": 5}, frame=0.2),
    Case("missile", WEAVE | {"update_rate": 1000, "guidance": "proportional"}, 10, frame=0.001),
    Case("missile", {"guidance": "proportional", "steering_lag": 0.3}, uneven=True),
    Case("missile", {"target_path": "waypoints", "guidance": "proportional"}, frame=1 / 30),
    Case("missile", {"target_path": "keys", "target_stick_yaw": 0.5, "target_stick_pitch": 0.2}),
    Case("missile", WEAVE | {"guidance": "proportional", "steering_lag": 0.2}, frame=1 / 60, within=0.006),
    Case("missile", WEAVE | {"guidance": "proportional", "steering_lag": 0.2}, frame=1 / 30, within=0.025),
    Case("missile", {"height": 50, "launch_heading": 90, "launch_pitch": 0}, launched=True),
    *(
        Case("dogfight", {"target_path": path, "damping_on": damped}, 60)
        for path in ("figure_eight", "evasive")
        for damped in ("own_speed", "closing_speed")
    ),
    Case("dogfight", {"stick_yaw": -0.2, "stick_pitch": 0.1, "stick_roll": 0.3, "throttle": 0.5}),
    Case(
        "dogfight",
        {
            "target_path": "straight",
            "max_distance": 450,
            "max_speed": 100,
            "throttle": -1,
            "stick_pitch": -0.1,
        },
    ),
    Case("dogfight", {"max_turn_rate": 5, "engage": True, "throttle": 0.3}),
    Case("dogfight", {"engage": False, "stick_roll": 1, "stick_pitch": 0.5}),
    Case("dogfight", {"stiffness": 4e4, "damping": 300, "min_speed": 130, "far_threshold": 180}, 12),
    Case("dogfight", {"target_path": "straight", "stick_yaw": 0.2, "stick_roll": 0.1}, uneven=True),
    Case("dogfight", {"target_path": "waypoints", "damping_on": "closing_speed"}, 30, frame=1 / 144),
    Case("dogfight", {"target_path": "keys", "target_stick_yaw": 0.3}, frame=1 / 30),
    Case("dogfight", {"height": 50}, launched=True),
]
LAUNCHES = {"missile": ((0, 0, 50), (2, 0, 0)), "dogfight": ((0, 0, 50), (0, 3, 0))}
# The engines' vectors are stood in for. Frames are rows of seven doubles, and a negative dt ends a flight.
PROGRAMS = {
    "cpp": """#include <cstdio>
        struct FVector { double X, Y, Z; FVector(double x, double y, double z) : X(x), Y(y), Z(z) {} };
        CLASSES
        static FILE *In = fopen("in", "rb"), *Out = fopen("out", "wb");
        template <class Chaser> void Fly(Chaser& chaser) {
            for (double r[7]; fread(r, 8, 7, In) == 7 && r[0] >= 0;) {
                chaser.Step(FVector(r[1], r[2], r[3]), FVector(r[4], r[5], r[6]), r[0]);
                FVector at = chaser.PositionNow().template To<FVector>();
                fwrite(&at, 8, 3, Out), fwrite(&chaser.Nose, 8, 3, Out), fwrite(&chaser.Right, 8, 3, Out);
            }
        }
        int main() { FLIGHTS }""",
    "csharp": """using System.IO;
        namespace UnityEngine { public struct Vector3 {
            public float x, y, z; public Vector3(float a, float b, float c) { x = a; y = b; z = c; } } }
        class Math {}
        class Game { static void Main() {
            var input = new BinaryReader(File.OpenRead("in"));
            var output = new BinaryWriter(File.Create("out"));
            var r = new double[7];
            System.Func<bool> read = () => {
                for (int i = 0; i < 7; i++) r[i] = input.ReadDouble(); return r[0] >= 0; };
            FLIGHTS
            output.Close();
        } }""",
}
FLIGHTS = {
    "cpp": "{ NAME chaser; LAUNCH Fly(chaser); }",
    "csharp": """{ var chaser = new NAME(); LAUNCH while (read()) {
        chaser.Step(new NAME.Vec(r[1], r[2], r[3]), new NAME.Vec(r[4], r[5], r[6]), r[0]);
        foreach (var a in new[] { chaser.PositionNow(), chaser.Nose, chaser.Right }) {
            output.Write(a.X); output.Write(a.Y); output.Write(a.Z); } } }""",
}


@cache
def flown(number):
    """Kinelab's run, the times of the game's frames, and the target's position and velocity at each."""
    case = CASES[number]
    sim = Simulation(case.scene, **case.values)
    # A target that is hit stops, where a game's would fly on.
    unhit = Simulation(
        case.scene, **case.values, **{"self_destruct": True} if case.scene == "missile" else {}
    )
    for run in (sim, unhit):
        run.advance(case.seconds)
    times = np.arange(round(case.seconds / case.frame) + 1) * case.frame
    if case.uneven:
        dice = np.random.default_rng(1)
        times = np.sort([*times[::50], *dice.uniform(0, 1, 400), *dice.uniform(3, case.seconds, 600)])
        times = times[(times <= 1) | (times >= 3)]  # a frame of two seconds
    rows = CubicSpline(unhit.history["time"], unhit.history.table([*TARGET, *VELOCITY]).T)(times)
    return sim, times, rows[:, :3], rows[:, 3:]


def fly_all(language, folder):
    axes, suffix, flights, frames = AXES[language], ".h" if language == "cpp" else ".cs", [], []
    files = [f"case_{number}{suffix}" for number in range(len(CASES))]
    for number, case in enumerate(CASES):
        export(Simulation(case.scene, **{} if case.launched else case.values), folder / files[number])
        vector = "FVector" if language == "cpp" else "new UnityEngine.Vector3"
        given = [f"{vector}({x:g}, {y:g}, {z:g})" for x, y, z in LAUNCHES[case.scene] @ axes.T]
        launch = f"chaser.Launch({', '.join(given)});" if case.launched else ""
        flights.append(FLIGHTS[language].replace("NAME", f"KinelabCase{number}").replace("LAUNCH", launch))
        _, times, places, velocities = flown(number)
        frames += [
            [0, 5, -9000, 70, 1, 2, 3],  # another target, which it must forget
            np.column_stack([np.diff(times, prepend=0), places @ axes.T, velocities @ axes.T]),
            [-1] * 7,
        ]
    np.vstack(frames).tofile(folder / "in")
    program = PROGRAMS[language].replace("CLASSES", "\n".join(f'#include "{name}"' for name in files))
    (folder / f"game{suffix}").write_text(program.replace("FLIGHTS", "\n".join(flights)))
    strict = ["-std=c++11", "-pedantic", "-Wall", "-Wextra", "-Wshadow", "-Werror"]
    commands = {
        "cpp": [["g++", *strict, "-x", "c++", "game.h", "-o", "game"], [folder / "game"]],
        "csharp": [["mcs", "-warnaserror", "-d:UNITY_5_3_OR_NEWER", "game.cs", *files], ["mono", "game.exe"]],
    }
    for command in commands[language]:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    poses = np.fromfile(folder / "out").reshape(-1, 3, 3) @ np.linalg.inv(axes).T
    poses[:, 1:] *= axes.max()  # the nose and the right wing have no unit
    ends = np.cumsum([1 + len(flown(number)[1]) for number in range(len(CASES) - 1)])
    return [flight[1:] for flight in np.split(poses, ends)]


@pytest.mark.filterwarnings("ignore:Flying out")
@pytest.mark.parametrize(("language", "compiler"), [("cpp", "g++"), ("csharp", "mcs")])
def test_the_code_follows_kinelabs_path_within_a_millimetre(language, compiler, tmp_path):
    if not shutil.which(compiler):
        pytest.skip(f"needs {compiler}; scripts/test installs it")
    happened = set()
    for number, poses in enumerate(fly_all(language, tmp_path)):
        sim, times, _, _ = flown(number)
        at_ticks = np.abs(times * 100 - np.rint(times * 100)) < 1e-9
        expected = sim.history.table([*POSITION, *ROTATION]).T[np.rint(times[at_ticks] * 100).astype(int)]
        gap = np.linalg.norm(poses[at_ticks, 0] - expected[:, :3], axis=1).max()
        assert gap < CASES[number].within and at_ticks.sum() > 20, CASES[number]
        nose_and_right = np.stack([expected[:, 3::3], -expected[:, 4::3]], axis=1)
        assert np.abs(poses[at_ticks, 1:] - nose_and_right).max() < 1e-4, CASES[number]
        happened |= {event.reason or event.name for event in sim.events}
    assert happened >= {"hit", "ground", "burnout", "lost", "fly_out", "orbit"}
    assert happened >= {"far_threshold", "max_distance"}


def test_only_what_the_law_needs_is_written(tmp_path):
    text = export(Simulation("missile", guidance="pursuit"), tmp_path / "a.h").read_text("ascii")
    assert not any(word in text for word in ("Navigation", "Lag", "FlyOut", "Degree", "TargetVelocity"))
    assert text.count("\n") < 150


@pytest.mark.parametrize("scene", ["missile", "dogfight"])
def test_every_parameter_but_the_targets_reaches_the_code(scene):
    """So that a new option cannot be forgotten in the templates."""
    definition = Simulation(scene).scene

    def code(values):
        return source_of(view_of(definition).law(values), UNITY, "A", "")

    usual = {**Simulation(scene).params}
    unused = set()
    for param in definition.params:
        value = usual[param.name]
        if param.group == "Target":
            continue
        if isinstance(value, str):
            others = [option for option in param.options if option != value]
        else:
            others = [not value if isinstance(value, bool) else value / 2 or 0.5]
        before = usual | ({param.when[0]: param.when[1]} if param.when else {})
        if any(code(before | {param.name: other}) == code(before | {param.name: value}) for other in others):
            unused.add(param.name)
    assert unused == {"missile": {"self_destruct"}, "dogfight": {"start_distance", "drawn_bank"}}[scene]


def test_a_users_scene_is_never_given_a_built_in_law(tmp_path):
    assert "only the built-in chases" in refusal("export", PENDULUM, "-o", tmp_path / "a.h")


def test_a_saved_run_gives_its_last_values_and_an_edited_file_is_kept(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sim = Simulation("dogfight")
    sim.advance(1)
    sim.set(follow_distance=42.5)
    sim.save("tuned.toml")
    result = kinelab("export", "tuned.toml", "--to", "cpp")
    assert result.out == "KinelabDogfight.h\n" and "edits over time are not exported" in result.err
    code = (file := tmp_path / "KinelabDogfight.h").read_bytes()
    assert b"FollowDistance = 4250;" in code
    file.write_bytes(code.replace(b"\n", b"\r\n"))
    assert "replaced the earlier export" in kinelab("export", "dogfight", "--to", "cpp").err
    file.write_bytes(edited := code.replace(b"4250", b"4000"))
    assert "was left as it is" in refusal("export", "dogfight", "--to", "cpp") and file.read_bytes() == edited
    assert "not a chase" in refusal("export", "touchdown", "--to", "csharp")
    assert "--fps has no place" in refusal("export", "missile", "--to", "csharp", "--fps", 60)


def test_the_button_exports_the_sliders_as_they_stand(tmp_path):
    with panels_with("missile") as panels:
        panels.lab.seek(1)
        panels.enter("max_steering:value", 77)
        panels.click("export_run")
        panels.click("format:csharp")
        panels.click("Export…")
        panels.type(tmp_path / "sea sparrow")
        panels.finish()
    text = (tmp_path / "sea sparrow.cs").read_text()
    assert "class KinelabSeaSparrow" in text and "MaxSteering = 77;" in text
