"""The largest loads and depths of a run, noted at every substep and so between ticks too."""

from kinelab.physics import kit
from kinelab.physics.kit import (
    ZERO,
    Array,
    Body,
    Vec,
    add,
    add_scaled,
    contact,
    dot,
    law,
    norm,
    orbiter_contact,
    rigid_body,
    shared_law,
    struts,
    vec,
)
from kinelab.physics.scenes.touchdown.params import ContactLaw
from kinelab.physics.scenes.touchdown.vehicle import Model

FINER = 8.0  # times as many substeps, which finds a peak within 0.05%


class Peak(kit.Record):
    """A point's. One more, after the last point's, has the whole body's force as its load."""

    load: float
    depth: float
    touching: bool
    closing: float  # m/s toward the ground, at the last substep


@law
def _pressed(
    model: Model, point: contact.ContactPoint, body: Body, omega: Vec, at: contact.Touch
) -> tuple[float, float]:
    if model.settings.contact_law == ContactLaw.ORBITER:
        return at.depth, orbiter_contact.orbiter_load(point, at)
    if model.settings.contact_law == ContactLaw.JSBSIM:
        along, load, _ = struts.on_strut(point, body, omega, at)
        return along.depth, load
    return at.depth, contact.physical_load(model.gear, point, at)


@shared_law
def note_peaks(model: Model, grips: Array, peaks: Array, body: Body, lift: Vec) -> None:
    omega, force = rigid_body.angular_velocity(model.mass, body), ZERO
    for i in range(len(model.gear.points)):
        point, peak = model.gear.points[i], peaks[i]
        at = contact.touch(model.ground, point, body, omega)
        closing = -dot(at.velocity, at.normal)
        touching = at.depth > 0.0 and point.stiffness + point.damping > 0.0
        if touching:
            if not peak.touching and peak.closing > closing:
                # A damper's force is at its largest as the point arrives, which was inside this substep.
                velocity = add_scaled(at.velocity, at.normal, closing - peak.closing)
                faster = add_scaled(body.velocity, at.normal, closing - peak.closing)
                arriving = Body(body.position, faster, body.rotation, body.angular_momentum)
                depth = _pressed(model, point, body, omega, at)[0]
                load = _pressed(
                    model, point, arriving, omega, contact.Touch(0.0, at.normal, at.arm, velocity)
                )[1]
            else:
                depth, load = _pressed(model, point, body, omega, at)
            peak.depth, peak.load = max(peak.depth, depth), max(peak.load, load)
            force = add(add_scaled(force, at.normal, load), vec(grips[i].friction))
        peak.touching, peak.closing = touching, closing
    whole = peaks[len(model.gear.points)]
    whole.load = max(whole.load, norm(add(force, lift)))
