"""From an Orbiter file or pasted text to all that it holds."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from kinelab.physics.errors import InputError
from kinelab.physics.formats.orbiter import cfg
from kinelab.physics.formats.orbiter.cpp import read_cpp
from kinelab.physics.formats.orbiter.export import remembered
from kinelab.physics.formats.orbiter.lua import read_lua
from kinelab.physics.formats.orbiter.state import USUAL_MASS
from kinelab.physics.formats.orbiter.variants import choose_body, choose_table
from kinelab.physics.formats.orbiter.vessel import (
    Body,
    Figure,
    Inputs,
    Place,
    Unevaluated,
    Vessel,
    looks_like_mass,
    read_definition,
)
from kinelab.physics.formats.origins import Origin

LANGUAGES = {".lua": "lua", ".cfg": "cfg", ".dat": "dat", ".txt": ""}
LANGUAGES |= dict.fromkeys((".cpp", ".cc", ".cxx", ".c", ".h", ".hpp"), "cpp")
TABLE_SUFFIXES = tuple(LANGUAGES)


@dataclass(frozen=True)
class Reading:
    """A table that did not evaluate is here too, with its failure."""

    source: Path | str
    inputs: Inputs
    language: str
    vessel: Vessel
    remembered: Mapping[str, float]  # from the comment that Kinelab exports with a table
    remembered_at: Place

    @property
    def name(self) -> str:
        return str(self.inputs.path or "the pasted text")

    @property
    def has_no_code(self) -> bool:
        """A .cfg file that names no module says all there is to say."""
        return self.language == "cfg" and "module" not in self.inputs.settings

    def mass_of(self, body: Body) -> Figure | None:
        if body.mass:
            return body.mass
        if "mass" in self.remembered:
            return Figure(self.remembered["mass"], self.remembered_at.origin("Kinelab's comment"))
        usual = Figure(USUAL_MASS, Origin("default", detail="Orbiter's default"))
        return self.vessel.named_mass or (usual if self.has_no_code else None)

    @property
    def leaves_questions(self) -> bool:
        """Whether the user has yet to choose a table, define a name or give the mass."""
        try:
            table = choose_table(self.vessel.tables, None, self.name).table
            mass = self.mass_of(choose_body(table, None, self.name, []))
        except Unevaluated:
            return True
        if table.failure:
            return bool(table.failure.names or self.vessel.tables[1:])
        return not (mass and mass.known)


def read_vessel(
    source: Path | str, define: Mapping[str, object] | None = None, drafts: Mapping[Path, str] | None = None
) -> Reading:
    """`source` is a file, or pasted text. `drafts` are read in place of the files that they are for."""
    path = source if isinstance(source, Path) else None
    definitions = {key.strip(): read_definition(key, value) for key, value in (define or {}).items()}
    inputs = Inputs(path, definitions, drafts or {})
    name = str(path or "the pasted text")
    text = inputs.read(path) if path else str(source).replace("\xa0", " ")  # as forums indent their code
    language = LANGUAGES.get(path.suffix.lower() if path else "") or _language_of(text)
    try:
        vessel = _read(text, language, inputs)
        cfg.overrule(vessel, inputs)
    except Unevaluated as failure:
        raise failure.within(name) from None
    if not vessel.tables:
        module = inputs.settings.get("module") if language == "cfg" else None
        raise InputError(
            f"{name}: no touchdown table was found; "
            + (f"its module {module[1]} sets the points, so open that one's source" if module else "")
            + "it needs a Lua list of points, a TOUCHDOWNVTX array, or TouchdownPoints =" * (not module)
        )
    vessel.take_mass_from(
        {n: v for n, v in definitions.items() if looks_like_mass(n) and isinstance(v, float)}
    )
    comment = Place(path, text.count("\n", 0, max(text.rfind(" Kinelab: "), 0)) + 1)
    return Reading(source, inputs, language, vessel, remembered(text), comment)


def _read(text: str, language: str, inputs: Inputs) -> Vessel:
    path = inputs.path
    if language == "cpp":
        return read_cpp(text, path, inputs)
    if language == "dat":
        return Vessel([cfg.read_dat(text, path)])
    if language == "lua":
        cfg.find_settings(inputs, [path.stem, path.name] if path else [], script=True)
        return read_lua(text, path, inputs)
    inputs.settings = cfg.read_items(text, path, inputs)
    script = cfg.script_of(inputs)
    if not (script or "--[[" in text) and (module := cfg.module_of(inputs)):
        return read_cpp(inputs.read(module), module, inputs)
    if path and script and not script.samefile(path):
        return read_lua(inputs.read(script), script, inputs)
    return read_lua(text, path, inputs) if "--[[" in text else Vessel()


def _language_of(text: str) -> str:
    if re.search(r"TOUCHDOWNVTX|SetTouchdownPoints", text):
        return "cpp"
    return "cfg" if re.search(r"(?im)^\s*(TouchdownPoints\s*=\s*[-+.\d]|CollisionHull\s*=)", text) else "lua"
