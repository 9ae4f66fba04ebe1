"""The kinds of export, and the one way of writing any of them."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from kinelab.app.frames.run import Run
from kinelab.app.output.export import acmi, code, glb_file
from kinelab.app.output.export.actors import Cast, Span, shots
from kinelab.app.views import view_of
from kinelab.app.wording.labels import label_for
from kinelab.physics import InputError, Scenario, Simulation
from kinelab.physics.errors import unknown_name
from kinelab.physics.formats.files import replacing, reporting_write_errors, write_text
from kinelab.physics.spec.scene import Scene

_LOOKED_AT = 2**20  # bytes of a file that is in the way


class Format(NamedTuple):
    name: str
    label: str
    help: str
    suffixes: tuple[str, ...]
    is_ours: Callable[[bytes], bool]  # from a file's start: is it an export, with nothing of the user's?
    engine: code.Engine | None = None

    @property
    def is_code(self) -> bool:
        return self.engine is not None


_CODE = (
    "One class, with the values as they stand and a step for each frame. {} The target's path is left out."
)
CPP = Format(
    "cpp", "C++ for Unreal", _CODE.format(code.UNREAL.axes), (".h", ".hpp", ".cpp"), code.is_ours, code.UNREAL
)
CSHARP = Format("csharp", "C# for Unity", _CODE.format(code.UNITY.axes), (".cs",), code.is_ours, code.UNITY)
GLB = Format(
    "glb",
    "An animation for Blender or an engine",
    "Every solid that is drawn, with its colours, at true size: y up, in metres. "
    "The ground, the sea, lines and effects are left out.",
    (".glb",),
    glb_file.is_ours,
)
ACMI = Format(
    "acmi",
    "A flight for Tacview",
    "The places and attitudes of the vehicle and any target, with the events as bookmarks.",
    (".acmi",),
    acmi.is_ours,
)
FORMATS = {each.name: each for each in (CPP, CSHARP, GLB, ACMI)}


def format_for(name: str | None, path: Path | None) -> Format:
    """By its name, or else by the end of the file's."""
    if name is None:
        for each in FORMATS.values():
            if path and path.suffix.lower() in each.suffixes:
                return each
        named = f"{path}: this name does not say what to write; " if path else ""
        raise InputError(f"{named}choose the format to export to: {', '.join(FORMATS)}")
    if (found := FORMATS.get(str(name).strip().lower())) is None:
        raise unknown_name("format", str(name), FORMATS)
    if path and path.suffix.lower() not in found.suffixes:
        raise InputError(f"{path}: for {found.name}, end the name with {' or '.join(found.suffixes)}")
    return found


def obstacle(kind: Format, scene: Scene) -> str:
    """Why a scene cannot be exported so, if it cannot."""
    if kind is ACMI and not acmi.can_fly(scene):
        return f"the {scene.name} scene has no position and attitude for Tacview to show"
    if kind.is_code and scene.origin:  # even if it borrows a built-in chase's view, and so its law
        return f"the {scene.name} scene is your own Python, and only the built-in chases are written as code"
    if kind.is_code and not view_of(scene).law:
        return f"the {scene.name} scene is not a chase, so it has no law to write as code"
    return ""


def usual_name(kind: Format, scene: Scene) -> str:
    return (code.class_name(scene.name) if kind.is_code else scene.name) + kind.suffixes[0]


def check_export(kind: Format, scenario: Scenario, path: Path) -> bool:
    """Refuses before any work. Says whether an earlier export is there, which is all that may be replaced."""
    if cause := obstacle(kind, scenario.definition):
        raise InputError(f"{cause}; export it to glb")
    with reporting_write_errors(path):
        if not path.is_file() or path.stat().st_size == 0:
            return False
        with path.open("rb") as file:
            if kind.is_ours(file.read(_LOOKED_AT)):
                return True
    raise InputError(
        f"{path} was left as it is: it is not as Kinelab exported it, and what it holds would be lost; "
        "choose another name, or delete it"
    )


def write_export(
    kind: Format, sim: Simulation, span: Span, path: Path, progress: Callable[[float], object]
) -> list[str]:
    """Gives notes on what was left out. An animation or a flight moves `sim` through the span."""
    check_export(kind, sim.scenario, path)
    title = sim.scenario.title or label_for(sim.scene.name)
    if kind.engine:
        return _write_code(kind.engine, sim, title, path)
    view_of(sim.scene).prepare(sim.params)
    with replacing(path) as scratch, scratch.open("wb") as file:
        if kind is ACMI:
            lines = acmi.acmi_lines(sim, title, shots(sim, span, progress))
            file.writelines(f"{line}\n".encode(errors="replace") for line in lines)
        else:
            from kinelab.app.output.export.glb import write_glb  # only now: SciPy is slow to import

            write_glb(_cast(sim, span, progress), title, file)
    return _surface_notes(sim) if kind is GLB else []


def _surface_notes(sim: Simulation) -> list[str]:
    """A level plane is easily put back, so only a surface with a shape is worth a word."""
    view = view_of(sim.scene)
    world = view.world(sim.params)
    if world.relief or world.slope:
        return ["the ground is not level, and is not in the file"]
    water = view.water(Run.of(sim).moment(sim.tick))
    return ["the waves are not in the file"] if water and water.deviation > 0 else []


def _write_code(engine: code.Engine, sim: Simulation, title: str, path: Path) -> list[str]:
    """It flies as the run would if it were started again with its present values."""
    law_of, started = view_of(sim.scene).law, sim.scenario.values
    assert law_of
    law = law_of({n: started[n] if sim.scene.params[n].momentary else v for n, v in sim.params.items()})
    write_text(path, code.source_of(law, engine, code.class_name(path.stem), title))
    edited = f"the run's edits over time are not exported; the values are those at {sim.time:g} s"
    return [*law.notes, *[edited] * bool(sim.scenario.edits)]


def _cast(sim: Simulation, span: Span, progress: Callable[[float], object]) -> Cast:
    cast = Cast()
    for shot in shots(sim, span, progress):
        cast.add(shot)
    if not any(group.parts for group in cast.groups.values()):
        raise InputError(
            f"the {sim.scene.name} scene draws no solid from {span.start:g} to "
            f"{span.start + span.duration:g} s, so there is nothing to animate; lines and labels are left out"
        )
    return cast
