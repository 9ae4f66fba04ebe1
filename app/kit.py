"""What a scene's view needs. This module is public, and loads no graphics; docs/views.md describes it.

Most views are a method that yields the simple shapes. Those are made of the parts further down, as the
built-in views are, and a file may use the parts directly.
"""

from kinelab.app.views.shapes import (
    Arrow,
    Banner,
    Legend,
    Marker,
    Mesh,
    Puffs,
    Ribbon,
    Solid,
    Triangles,
    World,
)
from kinelab.app.views.sketch import (
    arrow,
    banner,
    bare_body,
    box,
    cone,
    flame,
    focus,
    label,
    line,
    mesh,
    on_body,
    rod,
    sphere,
    spring,
    trail,
)
from kinelab.app.views.view import Aim, Control, Framing, Moment, Overlay, View, Viewpoint

# fmt: off
__all__ = [  # noqa: RUF022 (grouped by job)
    # A view as a method
    "sphere", "box", "rod", "cone", "mesh", "line", "spring", "arrow", "flame", "label", "banner", "trail",
    "on_body", "bare_body", "focus",
    # A view from its parts
    "View", "Moment", "Viewpoint", "Framing", "Aim", "Overlay", "Control", "World",
    "Mesh", "Solid", "Ribbon", "Puffs", "Triangles", "Marker", "Arrow", "Legend", "Banner",
]
# fmt: on
