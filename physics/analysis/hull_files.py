"""The keywords that say how a hull's mesh file is to be read."""

from typing import Any

from kinelab.physics.authoring.mesh_solids import unit_hint
from kinelab.physics.errors import InputError
from kinelab.physics.scenes.splashdown.params import PARAMS
from kinelab.physics.spec.params import Values


def mesh_settings(**keywords: Any) -> dict[str, Any]:
    """The scene's parameters for those of scale, up, forward, repair and mirror that are given."""
    return {f"hull_{name}": value for name, value in keywords.items() if value is not None}


def refuse_wrong_units(values: Values, mass: float) -> None:
    """A mass that is out of range because the mesh is in millimetres is blamed on that."""
    file = values["hull_file"]
    if file and (hint := unit_hint(file, values["hull_scale"])):
        try:
            PARAMS["mass"].check(mass)
        except InputError:
            raise InputError(f"{file.path}: the hull would weigh {mass:.3g} kg. {hint[:-1]}") from None


def require_mesh(values: Values, settings: Values) -> None:
    if settings and values["hull"] != "mesh":
        raise InputError(
            "forward, mirror, scale, up and repair apply to a mesh file; name one, or leave them out"
        )
