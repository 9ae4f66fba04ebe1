"""The splashdown scene's parameters. The defaults are the source's crew module."""

from kinelab.physics import kit
from kinelab.physics.kit import common
from kinelab.physics.scenes.splashdown.hull_params import YourHull
from kinelab.physics.scenes.splashdown.loading import Loading
from kinelab.physics.scenes.splashdown.sea_params import TRICK, Parachutes, SeaAndWind, WaterModel

_MODULE = ("hull", "capsule")
_OTHERS = ("hull", "box", "cylinder", "sphere", "boat", "mesh")


# fmt: off
class _Body(kit.Group):
    mass = common.mass(9300, slider=(1000, 50000))
    cg_offset = common.cg_offset(1.0, main=True)
    gyration = kit.vector((1, 1, 1), "Radii A, B, C: the inertia is mass × (B²+C², A²+C², A²+B²).",
        unit="m", limits=(0, 1e4), slider=(0.2, 3), when=_MODULE)
    inertia = kit.vector((0, 0, 0), "Inertia over mass about x, y and z; 0 takes it from the shape.",
        unit="m²", limits=(0, 1e12), slider=(0, 10), when=_OTHERS)
    inertia_products = kit.vector((0, 0, 0), "That tensor's yz, xz and xy entries, where it is given.",
        unit="m²", limits=(-1e12, 1e12), slider=(-2, 2), when=_OTHERS)


class _WaterAndAir(kit.Group, title="Water and air"):
    water_density = kit.number(1025, "Sea water 1025, fresh water 1000.",
        unit="kg/m³", limits=(0, 1e5), slider=(200, 2000), main=True)
    linear_drag = kit.number(2000, "Force against each m/s of velocity, in air as in water.",
        unit="N·s/m", limits=(0, 1e12), slider=(0, 20000), main=True, when=TRICK)
    angular_drag = kit.number(5000, "Torque against each rad/s of spin, in air as in water.",
        unit="N·m·s", limits=(0, 1e15), slider=(0, 50000), main=True, when=TRICK)
    gravity = common.gravity()


class _Start(kit.Group, live=False):
    height = kit.number(3, "Starting height of the CG above the water.",
        unit="m", limits=(-1e5, 1e5), slider=(-6, 20))
    tilt = kit.number(120, "Starting right-handed turn about world x.",
        unit=kit.DEGREES, limits=(-360, 360), slider=(0, 180))
    trim = kit.number(0, "Starting turn about world y, after the tilt: bow down.",
        unit=kit.DEGREES, limits=(-360, 360), slider=(-90, 90))
    velocity = common.start_velocity(fastest=15)
    spin = common.start_spin()


class _CrewModule(kit.Group, title="Crew module", when=_MODULE):
    shield_radius = kit.number(6.04, "Radius of the sphere that forms the heat shield.",
        unit="m", limits=(1e-3, 1e4), slider=(5.4, 7))
    shield_centre = kit.number(5.14, "Height of that sphere's centre above the default CG.",
        unit="m", limits=(-1e4, 1e4), slider=(4.2, 5.8))
    cone_apex = kit.number(3.82, "Height of the apex of the cone that forms the side.",
        unit="m", limits=(-1e4, 1e4), slider=(2.5, 6))
    cone_angle = kit.number(32.5, "Half-angle of that cone.", unit=kit.DEGREES, limits=(0.1, 89.9),
        slider=(15, 50))
    top_height = kit.number(2.40, "Height of the flat top.",
        unit="m", limits=(-1e4, 1e4), slider=(0.5, 3.8))


class _UprightingBags(kit.Group, title="Uprighting bags"):
    bag_inflation = kit.number(0, "The share of their volume that the bags fill to.",
        limits=(0, 1), slider=(0, 1))
    bag_fill_time = kit.number(8, "Time to fill or empty them.", unit="s", limits=(0, 1e5), slider=(0, 60))
    bag_count = kit.integer(3, "Weightless spheres on a ring round the hull's z.",
        limits=(0, 64), slider=(1, 8))
    bag_radius = kit.number(0.75, "Radius of a full bag. Any part inside the hull counts twice.",
        unit="m", limits=(0, 1e4), slider=(0.1, 1.5))
    bag_spread = kit.number(1.25, "Radius of the ring.", unit="m", limits=(0, 1e4), slider=(0, 3))
    bag_height = kit.number(3.06, "Height of the ring above the body's origin.",
        unit="m", limits=(-1e4, 1e4), slider=(-1, 4))
# fmt: on


class Settings(
    WaterModel,
    _Body,
    SeaAndWind,
    _WaterAndAir,
    _Start,
    Parachutes,
    _CrewModule,
    YourHull,
    _UprightingBags,
    Loading,
    common.Pulling,
):
    pass


PARAMS = kit.Params(Settings)
