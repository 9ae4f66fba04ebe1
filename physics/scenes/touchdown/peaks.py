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
def pressed(
    model: Model, point: contact.ContactPoint, body: Body, omega: Vec, at: contact.Touch
) -> tuple[contact.Touch, float]:
    """The touch with the spring's travel as its depth, and the load, under any law."""
    if model.settings.contact_law == ContactLaw.ORBITER:
        return at, orbiter_contact.orbiter_load(point, at)
    if model.settings.contact_law == ContactLaw.JSBSIM:
        along, load, _ = struts.on_strut(point, body, omega, at)
        return along, load
    along = contact.Touch(contact.travel(model.gear, at), at.normal, at.arm, at.velocity)
    return along, contact.physical_load(model.gear, point, at)


@shared_law
def note_peaks(model: Model, grips: Array, peaks: Array, body: Body, lift: Vec) -> None:
    omega, force = rigid_body.angular_velocity(model.mass, body), ZERO
    for i in range(len(model.gear.points)):
        point, peak = model.gear.points[i], peaks[i]
        at = contact.touch(model.ground, point, body, omega)
        closing = -dot(at.velocity, at.normal)
        touching = at.depth > 0.0 and point.stiffness + point.damping > 0.0
        if touching:
            along, load = pressed(model, point, body, omega, at)
            if not peak.touching and peak.closing > closing:
                # A damper's force is at its largest as the point arrives, which was inside this substep.
                velocity = add_scaled(at.velocity, at.normal, closing - peak.closing)
                faster = add_scaled(body.velocity, at.normal, closing - peak.closing)
                arriving = Body(body.position, faster, body.rotation, body.angular_momentum)
                load = pressed(
                    model, point, arriving, omega, contact.Touch(0.0, at.normal, at.arm, velocity)
                )[1]
            peak.depth, peak.load = max(peak.depth, along.depth), max(peak.load, load)
            force = add(add_scaled(force, at.normal, load), vec(grips[i].friction))
        peak.touching, peak.closing = touching, closing
    whole = peaks[len(model.gear.points)]
    whole.load = max(whole.load, norm(add(force, lift)))


class Ride(kit.Record):
    """What the substeps of the last tick met. It is kept up on every road but ridges."""

    force: float  # N: the largest on the body, its weight aside
    load: float  # N: the largest on a point
    squares: float  # m²/s³: the integral of the vertical acceleration's square
    last_square: float  # m²/s⁴, at the last substep; negative before the first


@shared_law
def note_ride(
    model: Model, grips: Array, ride: Ride, body: Body, other: Vec, dt: float, in_reach: bool
) -> None:
    """`other` is the force of the lift and the pull."""
    omega, force = rigid_body.angular_velocity(model.mass, body), other
    for i in range(len(model.gear.points)):
        point = model.gear.points[i]
        if in_reach and contact.may_touch(model.ground, point, body):
            at = contact.touch(model.ground, point, body, omega)
            if at.depth > 0.0:
                load = pressed(model, point, body, omega, at)[1]
                force = add(add_scaled(force, at.normal, load), vec(grips[i].friction))
                ride.load = max(ride.load, load)
    add_to_ride(model, ride, force, 0.0, dt)


@law
def add_to_ride(model: Model, ride: Ride, force: Vec, load: float, dt: float) -> None:
    ride.load = max(ride.load, load)
    square = (dot(force, model.to_world[2]) / model.mass.total - model.settings.gravity) ** 2
    ride.force = max(ride.force, norm(force))
    ride.squares += dt * (square if ride.last_square < 0.0 else 0.5 * (square + ride.last_square))
    ride.last_square = square
