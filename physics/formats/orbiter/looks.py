"""Which of a vessel's meshes is the one that stands on the ground."""

import filecmp
import os
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kinelab.physics.errors import InputError, unknown_name
from kinelab.physics.formats.files import find_beside
from kinelab.physics.formats.meshes import MeshFile, read_mesh
from kinelab.physics.formats.orbiter.vessel import Body, Inputs, MeshUse, Unevaluated

_INSIDE = re.compile(r"(?i)(^|[_\W])vc|vc($|[_\W\d])|cockpit|cabin|panel|interior")
_MOST_COMPARED = 6


class Look(NamedTuple):
    name: str
    use: MeshUse
    path: Path | None
    far: str = ""  # its folder, if that is not where Orbiter would look

    @property
    def inside(self) -> bool:
        return not self.use.outside or bool(_INSIDE.search(self.name.rpartition("/")[2]))


def looks_of(bodies: list[Body], inputs: Inputs) -> list[Look]:
    """Each mesh that these paths add, once."""
    uses: dict[str, MeshUse] = {}
    for use in (use for body in bodies for use in body.meshes if use and isinstance(use.name, str)):
        uses.setdefault(re.sub(r"[\\/]+", "/", str(use.name)), use)
    return [Look(name, use, *_find(name, inputs)) for name, use in uses.items()]


def _find(name: str, inputs: Inputs) -> tuple[Path | None, str]:
    if not inputs.path:
        return None, ""
    file = name if name.lower().endswith(".msh") else f"{name}.msh"
    if found := find_beside(inputs.path.parent, file, ("", "Meshes"), up=4):
        return found, ""
    alike = inputs.project.named(file)
    if alike and all(filecmp.cmp(alike[0], other) for other in alike[1:]):
        return alike[0], Path(os.path.relpath(alike[0].parent, inputs.path.parent)).as_posix()
    return None, ""


def choose_look(
    body: Body, looks: list[Look], name: str | None, notes: list[str]
) -> tuple[Look, MeshFile, str] | None:
    """With the reason for it. Unless one is named, it is the largest that shows from outside."""
    shown = [look for look in looks if look.use in body.meshes and look.use.outside]
    named = [look for look in looks if look.name == name]
    pool = named or [look for look in shown if not look.inside] or shown
    if name and not named:
        raise unknown_name("mesh", name, (look.name for look in looks))
    for use in filter(None, body.meshes):
        if use.outside and not named and isinstance(use.name, Unevaluated):
            notes.append(f"The mesh that {use.place} adds is left out: {use.name.cause}.")
            break
    found = sorted(
        (look for look in pool if look.path), key=lambda look: -Path(str(look.path)).stat().st_size
    )
    if lost := [look.name for look in pool if not look.path]:
        more = f", nor {len(lost) - 1} more" if lost[1:] else ""
        notes.append(
            f"The mesh {lost[0]} was not found beside the file or in a Meshes folder above it{more}."
        )
    loaded = []
    for look in found[:_MOST_COMPARED]:
        try:
            if isinstance(look.use.offset, Unevaluated):
                raise InputError(f"The offset of {look.name} is unknown: {look.use.offset.cause}")
            loaded.append((look, read_mesh(Path(str(look.path)))))
        except InputError as error:
            notes.append(f"The mesh is left out. {error}.")
    if not loaded:
        return None
    look, mesh = max(loaded, key=lambda item: float(np.linalg.norm(np.ptp(item[1].vertices, axis=0))))
    if len(pool) > 1:
        notes.append(
            f"Of its {len(pool)} outside meshes, only the largest is shown: {look.name}. If the gear is in "
            "another, the clearance is not the wheels'."
        )
    reason = (
        "as you chose"
        if named
        else "the largest outside"
        if pool[1:]
        else "the outside one"
        if looks[1:]
        else ""
    )
    return look, mesh, reason
