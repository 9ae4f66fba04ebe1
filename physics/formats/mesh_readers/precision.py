"""Says when a file holds too few digits for a mesh so far from the origin."""

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.formats.mesh_readers.parsed import single_grain

_COARSE = 1e-3  # of the mesh's thinnest way
_FAR = 30  # times its size


def precision_notes(vertices: Array, grain: float) -> list[str]:
    """`grain` is the step between the numbers that the format can hold, or 0 to judge by the digits."""
    extent, reach = np.ptp(vertices, axis=0), float(np.abs(vertices).max())
    if not grain and reach > _FAR * extent.max():
        grain = _apparent_grain(vertices)
    if not grain or grain <= _COARSE * max(extent.min(), extent.max() / 100):
        return []
    return [
        f"The file has lost precision: so far from the origin its coordinates go in steps of {grain:.2g}, "
        f"on a mesh {extent.max():.3g} long. Move the model to the origin, and export it again."
    ]


def _apparent_grain(vertices: Array) -> float:
    """Text may have been written from 32-bit floats, or with too few digits."""
    if len(np.unique(vertices, axis=0)) <= 16:  # the round numbers of a simple shape are meant
        return 0.0
    far = vertices[:, np.abs(vertices).max(axis=0).argmax()]
    steps = 10 ** (np.floor(np.log10(np.abs(far).max())) - np.arange(5, 11))
    grains = [step for step in steps if np.abs(far / step - np.rint(far / step)).max() < 1e-4]
    return float(max([0.0, *grains, single_grain(far) * (far == far.astype(np.float32)).all()]))
