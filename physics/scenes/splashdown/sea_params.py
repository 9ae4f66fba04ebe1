"""The parameters of real water, its wind, and the parachutes."""

import math

from kinelab.physics import kit
from kinelab.physics.kit import Values, water

REAL, TRICK = ("water_model", "real"), ("water_model", "trick")
_STATES = {
    str(number): {"sea": "jonswap", "wave_height": height, "wave_period": period}
    for number, (height, period) in water.SEA_STATES.items()
}


# fmt: off
class WaterModel(kit.Group, title="Water and air"):
    water_model = kit.choice("trick", "Trick's flat, springy water, or real water with waves and slamming.",
        options=("trick", "real"), live=False, main=True)
    water_drag = kit.number(1, "Scales the water's quadratic drag; 0 turns it off.",
        limits=(0, 1000), slider=(0, 3), when=REAL)
    air_density = kit.number(1.225, "For the wind's push and the parachutes.",
        unit="kg/m³", limits=(0, 100), slider=(0, 2))


class SeaAndWind(kit.Group, title="Sea and wind", when=REAL):
    sea_state = kit.shortcut("Sets `sea`, `wave_height` and `wave_period` as for the open North Atlantic.",
        _STATES, main=True)
    sea = kit.choice(water.Kind.CALM, "Flat, one train of waves, or a wind sea with JONSWAP's spectrum.",
        main=True)
    wave_height = kit.number(1, "Crest to trough, or the significant height.",
        unit="m", limits=(0, 100), slider=(0, 14), main=True)
    wave_period = kit.number(7, "The waves' period, or that of the spectrum's peak.",
        unit="s", limits=(0.1, 100), slider=(2, 20), main=True)
    wave_direction = kit.number(0, "Where waves and wind go: 0 toward +x, 90 toward +y.",
        unit=kit.DEGREES, limits=(-360, 360), slider=(-180, 180))
    wave_spread = kit.number(25, "Standard deviation of a wind sea's directions; 0 gives long crests.",
        unit=kit.DEGREES, limits=(0, 90), slider=(0, 60))
    sea_seed = kit.integer(1, "Another number gives another sea of the same kind.",
        limits=(0, 2**53), slider=(0, 100))
    wind = kit.number(0, "Its speed, the same at every height. It makes no waves by itself.",
        unit="m/s", limits=(-150, 150), slider=(0, 30), main=True)


class Parachutes(kit.Group):
    parachutes = kit.integer(0, "How many. With any, `velocity` is added to their steady descent and drift.",
        limits=(0, 12), slider=(0, 3), live=False)
    parachute_area = kit.number(390, "Drag area, Cd·A, of each.",
        unit="m²", limits=(1e-4, 1e5), slider=(100, 800))
    riser_length = kit.number(38, "From the hull to the canopies.",
        unit="m", limits=(1e-2, 1e3), slider=(10, 60), live=False)
    hang_angle = kit.number(27.5, "The tilt at which it hangs. For a smooth start, `tilt` is this + `swing`.",
        unit=kit.DEGREES, limits=(-180, 180), slider=(0, 60))
    swing = kit.number(4, "Starting lean of the riser, about world x.",
        unit=kit.DEGREES, limits=(-80, 80), slider=(-20, 20), live=False)
    cut_delay = kit.number(0, "From touching the water to cutting them loose.",
        unit="s", limits=(0, 1e5), slider=(0, 5))
# fmt: on


def sea_of(values: Values) -> water.Sea:
    if values["water_model"] != "real":
        return water.Sea()
    direction, spread = math.radians(values["wave_direction"]), math.radians(values["wave_spread"])
    kind, size = water.Kind[values["sea"].upper()], (values["wave_height"], values["wave_period"])
    return water.Sea(kind, *size, direction, spread, values["sea_seed"], values["gravity"]).plain()


def cautions(values: Values) -> list[str]:
    sized = any(values[name] != vars(SeaAndWind)[name].default for name in ("wave_height", "wave_period"))
    if values["water_model"] != "real":
        if values["sea"] != "calm" or sized or values["wind"]:
            return ["Waves and wind act only with water_model = real."]
    elif values["sea"] == "calm" and sized:
        return ["The sea is calm; wave_height and wave_period act only with sea = regular or jonswap."]
    elif sea_of(values).steepness > 1:
        return [
            "Waves this steep would break, which the model's cannot; lengthen their period or lower them."
        ]
    return []
