"""What the missile and the dogfight put into their templates, in assets/code/, when they are exported."""

from kinelab.app.views.view import Law
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.scenes import dogfight, missile
from kinelab.physics.scenes.dogfight import chaser as plane
from kinelab.physics.scenes.missile import chaser as rocket
from kinelab.physics.spec.params import Values


def missile_law(values: Values) -> Law:
    start, speed = (
        rocket.launched(missile.SCENE.params.settings(values)),
        values["thrust"] * values["max_speed"],
    )
    by_hand = bool(values["steer_right"] or values["steer_up"])
    guidance = "off" if by_hand else values["guidance"]
    guided = guidance != "off"
    flags = {
        "ends": True,
        "guided": guided,
        "leads": guidance in ("lead", "proportional"),
        "proportional": guidance == "proportional",
        "lags": values["steering_lag"] > 0,
        "blinkered": guided and values["field_of_view"] < 360,
        "flies_out": guided and values["fly_out"] and values["max_steering"] > 0,
        "constant_speed": values["free_fall"] == "constant_speed" and speed > 0,
    }
    flags["reads_velocity"] = flags["leads"] or flags["flies_out"]
    more = {"speed": speed, "burn": start.burn_end, "fall": -rocket.FALL[2]}
    more |= {name: getattr(start, name) for name in ("position", "velocity", "nose", "right")}
    overridden = by_hand and values["guidance"] != "off"
    notes = ["steering by hand overrides the guidance, so the guidance is not in the file"] * overridden
    return Law("missile", {flag for flag, on in flags.items() if on}, {**values, **more}, notes)


def dogfight_law(values: Values) -> Law:
    start = plane.launched(dogfight.PARAMS.settings(values))
    nose, left, _ = start.rotation.reshape(3, 3).T
    rate = dogfight.SCENE.build(values).substeps * TICKS_PER_SECOND
    more = {
        "position": start.position,
        "nose": nose,
        "right": -left,
        "speed": start.speed,
        "update_rate": rate,
    }
    flags = ["damps_closing", "reads_velocity"] * (values["damping_on"] == "closing_speed")
    return Law("dogfight", flags, {**values, **more})
