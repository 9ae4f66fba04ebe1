"""The keywords that say how a hull's mesh file is to be read."""

from typing import Any

from kinelab.physics.errors import InputError
from kinelab.physics.spec.params import Values


def mesh_settings(**keywords: Any) -> dict[str, Any]:
    """The scene's parameters for those of scale, up, forward, repair and mirror that are given."""
    return {f"hull_{name}": value for name, value in keywords.items() if value is not None}


def require_mesh(values: Values, settings: Values) -> None:
    if settings and values["hull"] != "mesh":
        raise InputError(
            "forward, mirror, scale, up and repair apply to a mesh file; name one, or leave them out"
        )
