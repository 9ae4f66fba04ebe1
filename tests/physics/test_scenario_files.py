import pytest
from PIL import Image

from kinelab.physics import Edit, InputError, Simulation
from kinelab.physics.formats.picture_file import write_picture
from kinelab.physics.formats.scenario_file import parse_scenario, read_scenario, scenario_text
from kinelab.physics.formats.sources import open_source, presets

HEAD = 'format = 1\nscene = "splashdown"\n'
EXAMPLE = HEAD + "[params]\nmass = 12000\n[[edits]]\ntime = 5.0\nset = { linear_drag = 500 }\n"


@pytest.mark.parametrize("name", presets())
def test_a_scenario_survives_the_round_trip(name):
    first = presets()[name]
    second = parse_scenario(scenario_text(first), "copy")
    assert (second.values, second.edits, second.title) == (first.values, first.edits, first.title)


def test_a_point_table_survives_the_round_trip(tmp_path):
    point = {"position": (0.1, 1 / 3, -1), "stiffness": 1e4, "damping": 7, "mu": 0.5, "mu_lng": 0.1}
    sim = Simulation("touchdown", vehicle="custom", points=[point] * 3)
    sim.save(tmp_path / "lander.toml")
    assert Simulation(tmp_path / "lander.toml").params == sim.params


def test_a_picture_carries_its_scenario(tmp_path):
    scenario = parse_scenario(EXAMPLE, "example")
    write_picture(Image.new("RGB", (4, 4)), scenario, tmp_path / "shot.png")
    carried = open_source(tmp_path / "shot.png")
    assert (carried.values, carried.edits) == (scenario.values, scenario.edits)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_files_are_read_as_editors_save_them(encoding, tmp_path):
    (tmp_path / "run.toml").write_bytes(f"# 120°\n{EXAMPLE}".replace("\n", "\r\n").encode(encoding))
    scenario = read_scenario(tmp_path / "run.toml")
    assert (scenario.params, scenario.edits) == ({"mass": 12000}, (Edit(500, {"linear_drag": 500}),))


def test_edits_are_sorted_and_merged():
    edits = [(2, "mass = 3"), (0, "tilt = 9"), (1, "cg_offset.x = 1"), (2.001, "cg_offset.z = 2")]
    text = HEAD + "".join(f"[[edits]]\ntime = {time}\nset = {{ {change} }}\n" for time, change in edits)
    scenario = parse_scenario(text, "run")
    assert scenario.params == {"tilt": 9}
    assert scenario.edits == (
        Edit(100, {"cg_offset": (1, 0, 0)}),
        Edit(200, {"mass": 3, "cg_offset": (1, 0, 2)}),
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('scene = "splashdown"', "needs the line: format = 1"),
        ("format = 2", "upgrade Kinelab"),
        ("format = 1", "needs a line such as: scene"),
        (HEAD + "[parms]", "line 3: unknown key 'parms'; did you mean 'params'"),
        (HEAD + "[params]\ntilt = 1\nmass = -1", "line 5: mass = -1 is out of range"),
        (HEAD + "[params]\nmass = 9,300", "without commas"),
        (HEAD + "params = 3", "must be a table"),
        (HEAD + "[edits]\ntime = 1", "[[edits]]"),
        (HEAD + "[[edits]]\ntime = 1", "edit 1 needs both"),
        (HEAD + "[[edits]]\ntime = -1\nset = {}", "the time of edit 1"),
        (EXAMPLE + "[[edits]]\ntime = 6\nset = { linear_drag = -1 }", "line 10: linear_drag = -1"),
        (EXAMPLE + "[[edits]]\ntime = 6\nset = { height = 1 }", "line 10: height is a starting value"),
    ],
)
def test_a_bad_scenario_is_refused_with_its_place(text, words):
    with pytest.raises(InputError, match=r"^run\.toml") as refusal:
        parse_scenario(text, "run.toml")
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("missing.toml", None, "cannot be read"),
        ("empty.toml", b"", "is empty"),
        ("binary.toml", bytes(range(256)), "binary or damaged"),
        ("cut.png", b"\x89PNG\r\n", "not a whole PNG"),
    ],
)
def test_an_unusable_file_is_refused(name, content, words, tmp_path):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=words):
        Simulation(tmp_path / name)


def test_a_failed_save_is_reported_and_leaves_nothing(tmp_path):
    with pytest.raises(InputError, match="cannot be written"):
        Simulation("missile").save(tmp_path / "no folder" / "run.toml")
    assert not list(tmp_path.iterdir())
