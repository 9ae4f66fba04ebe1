"""The parameters that choose the hull."""

from kinelab.physics import kit

_MESH = ("hull", "mesh")


# fmt: off
class YourHull(kit.Group, title="Your hull", live=False, hidden=True):
    hull = kit.choice("capsule", "The crew module, a simple solid, a boat, or the mesh in `hull_file`.",
        options=("capsule", "box", "cylinder", "sphere", "boat", "mesh"))
    hull_size = kit.vector((4, 2, 1), "Length, beam and height. The cylinder lies along x.",
        unit="m", limits=(1e-4, 1e5), slider=(0.2, 12), when=("hull", "box", "cylinder", "sphere", "boat"))
    hull_file = kit.mesh_file("A closed mesh, whose centroid becomes the body's origin.", when=_MESH,
        scale="hull_scale", up="hull_up", forward="hull_forward")
    hull_scale = kit.number(1, "Metres in one of the file's units. A 3MF file brings its own.",
        limits=(1e-9, 1e9), slider=(1e-3, 10), log=True, when=_MESH)
    hull_up = kit.choice("z", "The file's axis that points up. For glTF the default is y.",
        options=("z", "y", "x"), when=_MESH)
    hull_forward = kit.choice("auto", "The file's axis that points to the bow: auto is x, or z for glTF.",
        options=("auto", "x", "y", "z", "minus_x", "minus_y", "minus_z"), when=_MESH)
    hull_mirror = kit.flag(False, "Completes a half hull with its mirror image.", when=_MESH)
    hull_repair = kit.choice("none", "For an open mesh: refuse it, cap its holes, or take its convex hull.",
        options=("none", "cap", "convex_hull"), when=_MESH)
# fmt: on
