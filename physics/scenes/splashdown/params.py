"""The splashdown scene's parameters. The defaults are the source's crew module."""

from kinelab.physics.spec import body as common
from kinelab.physics.spec.mesh_param import MeshParam
from kinelab.physics.spec.params import Choice, Integer, Number, Params, Vector, group

_MODULE, _MESH = ("hull", "capsule"), ("hull", "mesh")
_OTHERS = ("hull", "box", "cylinder", "sphere", "mesh")

PARAMS = Params(
    group(
        "Body",
        common.mass(9300, slider=(1000, 50000)),
        common.cg_offset(1.0, main=True),
        Vector("gyration", (1, 1, 1), "Radii A, B, C: the inertia is mass × (B²+C², A²+C², A²+B²).",
               unit="m", limits=(0, 1e4), slider=(0.2, 3), when=_MODULE),
        Vector("inertia", (0, 0, 0), "Inertia over mass about x, y and z; 0 takes it from the shape.",
               unit="m²", limits=(0, 1e12), slider=(0, 10), when=_OTHERS),
        Vector("inertia_products", (0, 0, 0), "That tensor's yz, xz and xy entries, where it is given.",
               unit="m²", limits=(-1e12, 1e12), slider=(-2, 2), when=_OTHERS),
    ),
    group(
        "Water and air",
        Number("water_density", 1025, "Sea water 1025, fresh water 1000.",
               unit="kg/m³", limits=(0, 1e5), slider=(200, 2000), main=True),
        Number("linear_drag", 2000, "Force against each m/s of velocity, in air as in water.",
               unit="N·s/m", limits=(0, 1e12), slider=(0, 20000), main=True),
        Number("angular_drag", 5000, "Torque against each rad/s of spin, in air as in water.",
               unit="N·m·s", limits=(0, 1e15), slider=(0, 50000), main=True),
        common.gravity(),
    ),
    group(
        "Start",
        Number("height", 3, "Starting height of the CG above the water.",
               unit="m", limits=(-1e5, 1e5), slider=(-6, 20)),
        Number("tilt", 120, "Starting right-handed turn about world x.",
               unit="°", limits=(-360, 360), slider=(0, 180)),
        Number("trim", 0, "Starting turn about world y, after the tilt: bow down.",
               unit="°", limits=(-360, 360), slider=(-90, 90)),
        *common.start_motion(fastest=15),
        live=False,
    ),
    group(
        "Crew module",
        Number("shield_radius", 6.04, "Radius of the sphere that forms the heat shield.",
               unit="m", limits=(1e-3, 1e4), slider=(5.4, 7)),
        Number("shield_centre", 5.14, "Height of that sphere's centre above the default CG.",
               unit="m", limits=(-1e4, 1e4), slider=(4.2, 5.8)),
        Number("cone_apex", 3.82, "Height of the apex of the cone that forms the side.",
               unit="m", limits=(-1e4, 1e4), slider=(2.5, 6)),
        Number("cone_angle", 32.5, "Half-angle of that cone.", unit="°", limits=(0.1, 89.9), slider=(15, 50)),
        Number("top_height", 2.40, "Height of the flat top.",
               unit="m", limits=(-1e4, 1e4), slider=(0.5, 3.8)),
        when=_MODULE,
    ),
    group(
        "Your hull",
        Choice("hull", "capsule", "The crew module, a simple solid, or the mesh in `hull_file`.",
               options=("capsule", "box", "cylinder", "sphere", "mesh")),
        Vector("hull_size", (4, 2, 1), "Length, beam and height. The cylinder lies along x.",
               unit="m", limits=(1e-4, 1e5), slider=(0.2, 12), when=("hull", "box", "cylinder", "sphere")),
        MeshParam("hull_file", "", "A closed mesh, whose centroid becomes the body's origin.", when=_MESH),
        Number("hull_scale", 1, "Metres in one of the file's units.",
               limits=(1e-9, 1e9), slider=(1e-3, 10), log=True, when=_MESH),
        Choice("hull_up", "z", "The file's axis that points up.", options=("z", "y", "x"), when=_MESH),
        Choice("hull_repair", "none", "For an open mesh: refuse it, cap its holes, or take its convex hull.",
               options=("none", "cap", "convex_hull"), when=_MESH),
        live=False,
        hidden=True,
    ),
    group(
        "Uprighting bags",
        Number("bag_inflation", 0, "The share of their volume that the bags fill to.",
               limits=(0, 1), slider=(0, 1)),
        Number("bag_fill_time", 8, "Time to fill or empty them.", unit="s", limits=(0, 1e5), slider=(0, 60)),
        Integer("bag_count", 3, "Weightless spheres on a ring round the hull's z.",
                limits=(0, 64), slider=(1, 8)),
        Number("bag_radius", 0.75, "Radius of a full bag. Any part inside the hull counts twice.",
               unit="m", limits=(0, 1e4), slider=(0.1, 1.5)),
        Number("bag_spread", 1.25, "Radius of the ring.", unit="m", limits=(0, 1e4), slider=(0, 3)),
        Number("bag_height", 3.06, "Height of the ring above the body's origin.",
               unit="m", limits=(-1e4, 1e4), slider=(-1, 4)),
    ),
    common.PULL,
)  # fmt: skip
