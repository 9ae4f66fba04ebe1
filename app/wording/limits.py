"""Where each scene's model stops being true, for the values in use. docs/validation.md has the evidence."""

from collections.abc import Callable, Iterable, Iterator

from kinelab.physics import Event, Scenario
from kinelab.physics.spec.params import Values

FLAT_SLAM = (
    "A face within 3° of flat hit the water. Trapped air and flexing set such a peak, and the model has "
    "neither, so its peak g means nothing."
)


def scene_limits(scenario: Scenario) -> list[str]:
    """For the starting values, and for those that the edits leave."""
    if scenario.version or scenario.scene not in _LIMITS:
        return [
            f"The {scenario.definition.name} scene is not one of Kinelab’s own. Kinelab has integrated its "
            "equations, and knows nothing of how well they describe the real thing."
        ]
    edited = {name: value for edit in scenario.edits for name, value in edit.changes.items()}
    limits, start = _LIMITS[scenario.scene], scenario.values
    return list(dict.fromkeys([*limits(start), *limits({**start, **edited})]))


def event_warnings(events: Iterable[Event]) -> list[str]:
    slams = [event.time for event in events if event.name == "flat_slam"]
    return [f"At {slams[0]:.2f} s: {FLAT_SLAM}"] if slams else []


def _splashdown(values: Values) -> Iterator[str]:
    if values["water_model"] == "real":
        yield from _real_water(values)
    else:
        yield (
            "This is Trick’s water: flat and springy, with no waves, slamming or added mass. Its "
            "peak g is not "
            "that of a real landing; water_model = real has those forces."
        )
        yield "Drag is linear, and set by linear_drag and angular_drag rather than by the hull’s shape."
        yield "The hull is rigid and sealed."
    if values["parachutes"]:
        yield (
            "The canopies are one point on a riser. They are always fully open, and never glide by "
            "themselves."
        )


def _real_water(values: Values) -> Iterator[str]:
    yield (
        "Real water is held to a measured sphere and cones, and to Capytaine, but to no real capsule. "
        "Some of its constants were calibrated on those same trials."
    )
    yield "The hull is rigid, and g is the CG’s, with no filter; a crew on struts feels less."
    yield "A face that meets the water within 3° of flat has no finite peak g in this theory."
    yield (
        "No measurement checks when a drift trips a hull over, so the odds of ending inverted are the "
        "model’s, and not a real craft’s."
    )
    if values["sea"] != "calm":
        yield "Waves are linear and in deep water. They never break, and give no true mean drift."
    if values["wind"]:
        yield "The wind is steady, the same at every height, and raises no waves."
    yield (
        "The waves that the hull makes and scatters are solved near its upright rest, and only "
        "scaled far from "
        "it. A sharp resonance in roll may be a third too high."
    )
    yield "Bilge keels, sloshing and flooding are left out, and bags have no added mass."


def _touchdown(values: Values) -> Iterator[str]:
    yield "The body is rigid, and only its points touch the ground. Nothing breaks, and there is no air drag."
    yield "Springs are linear and have no mass of their own: there is no wheel hop, and no tyre model."
    if values["road"] != "ridges":
        yield "With no tyre to soften them, edges and short waves shake it more than they would a real car."
    elif not values["fine_steps"]:
        yield "Peak g and peak load are read every 10 ms, so they can miss the blow of very stiff springs."
    if values["contact_law"] == "orbiter":
        yield (
            "The contact law follows Orbiter’s source, but Orbiter itself was not run. Kinelab shortens its "
            "steps for stiff points, so a table that settles here may still fling a vessel in Orbiter."
        )
        return
    if values["contact_law"] == "jsbsim" or not values["compression_limit"]:
        yield "There is no bump stop, so a spring’s travel has no end."
    if values["throttle"]:
        yield "A wheel that spins may keep its sideways grip, and so bear up to √2 times its friction."


def _missile(values: Values) -> Iterator[str]:
    yield "This is a game’s model, with no aerodynamics: the speed is commanded, and steering has only a cap."
    yield "Guidance knows the target’s true place, with no seeker, noise or delay beyond update_rate."


def _dogfight(values: Values) -> Iterator[str]:
    yield (
        "This is a game’s model, with no aerodynamics: a plane always flies along its nose, and never stalls."
    )


_LIMITS: dict[str, Callable[[Values], Iterator[str]]] = {
    "splashdown": _splashdown,
    "touchdown": _touchdown,
    "missile": _missile,
    "dogfight": _dogfight,
}
