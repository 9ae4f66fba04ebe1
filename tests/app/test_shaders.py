"""The shaders keep to the GLSL standard, which other drivers hold them to more strictly than Mesa."""

import re
import shutil
import subprocess
from importlib import resources
from itertools import combinations

import pytest

from kinelab.app.render.graphics import shader_source

FILES = sorted(f.name for f in resources.files("kinelab.shaders").iterdir() if f.name.endswith(".glsl"))
SURFACES = [subset for count in range(4) for subset in combinations(("NEAR", "SEA", "DETAIL"), count)]
PROGRAMS = {
    ("effect", "effect"): [()],
    ("imgui", "imgui"): [()],
    ("land", "land"): [
        ("ROAD", "STRAIGHT"),
        ("ROAD", "NEAR", "SHAPED"),
        ("RUNWAY", "DETAIL", "KERB"),
        ("TERRAIN", "DETAIL", "NEAR", "SHAPED"),
        ("MOON", "NEAR"),
    ],
    ("props", "props"): [()],
    ("screen", "bake"): [()],
    ("screen", "enlarge"): [()],
    ("screen", "outline"): [(), ("DETAIL",)],
    ("screen", "soften"): [(), ("DETAIL",)],
    ("sky", "sky"): [(), ("WAVES",), ("WAVES", "OVERCAST"), ("MOON",)],
    ("spray", "spray"): [()],
    ("stain", "stain"): [()],
    ("solid", "ghost"): [(), ("BURIED",)],
    ("solid", "mask"): [()],
    ("solid", "shadow"): [()],
    ("solid", "solid"): [
        (light, *more)
        for light in ("DETAIL", "CORNERS")
        for more in ((), ("TEXTURED",), ("TEXTURED", "WAVES"))
    ]
    + [("CORNERS", "DRY")],
    ("surface", "surface"): SURFACES,
    ("waves", "waves"): [("RANGE",), ("FAR",), ("CLOSE", "MARKS"), ("DETAIL", "FAR", "MARKS")],
}
VARIANTS = [(*pair, defines) for pair, variants in PROGRAMS.items() for defines in variants]


def text_of(name):
    return (resources.files("kinelab.shaders") / name).read_text("utf-8")


@pytest.mark.not_on_wine("glslang is installed for Linux")
@pytest.mark.parametrize(("vertex", "fragment", "defines"), VARIANTS)
def test_glslang_compiles_and_links_it(vertex, fragment, defines, tmp_path):
    if not shutil.which("glslangValidator"):
        pytest.skip("needs glslang; scripts/test installs it")
    stages = [tmp_path / f"{vertex}.vert", tmp_path / f"{fragment}.frag"]
    for stage in stages:
        stage.write_text(shader_source(f"{stage.name}.glsl", defines))
    result = subprocess.run(["glslangValidator", "-l", *stages], capture_output=True, text=True)
    assert result.returncode == 0 and "WARNING" not in result.stdout, result.stdout


def test_no_shader_program_or_define_is_left_out():
    listed = {
        name for vertex, fragment in PROGRAMS for name in (f"{vertex}.vert.glsl", f"{fragment}.frag.glsl")
    }
    assert listed == {name for name in FILES if name.count(".") == 2}
    renderer = [f for f in resources.files("kinelab.app.render").iterdir() if f.name.endswith(".py")]
    made = re.findall(r'\.program\(\s*"(\w+)",\s*"(\w+)"', "".join(f.read_text("utf-8") for f in renderer))
    assert set(made) == set(PROGRAMS)
    conditions = " ".join(line for name in FILES for line in re.findall(r"(?m)^#(?:el)?if.*", text_of(name)))
    assert set(re.findall(r"\b[A-Z_]+\b", conditions)) == {name for *_, names in VARIANTS for name in names}


def test_every_smoothstep_has_rising_edges():
    """GLSL leaves the other order undefined, and glslang does not look."""
    edge = r"\s*(?:([a-z_]+) )?([-+]? ?[\d.]+)\s*"  # a number, or a name and an offset
    calls = [(name, call) for name in FILES for call in text_of(name).split("smoothstep(")[1:]]
    assert calls
    for name, call in calls:
        found = re.match(f"{edge},{edge},", call)
        assert found and found[1] == found[3], f"{name}: cannot tell the order of {call[:40]}"
        low, high = (float(found[group].replace(" ", "")) for group in (2, 4))
        assert low < high, f"{name}: {call[:40]}"
