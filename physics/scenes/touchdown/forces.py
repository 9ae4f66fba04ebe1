"""The forces on the body, in the ground's frame, and the substeps that carry it across a tick."""

import math
from typing import NamedTuple

from kinelab.physics import kit
from kinelab.physics.kit import (
    TICK,
    ZERO,
    Array,
    Body,
    Loads,
    Vec,
    add,
    apply_transposed,
    contact,
    dot,
    friction,
    law,
    norm,
    orbiter_contact,
    rigid_body,
    scale,
    stiff_contact,
    struts,
    sub,
    vec,
    whirl,
)
from kinelab.physics.scenes.touchdown.params import ContactLaw, RoadShape
from kinelab.physics.scenes.touchdown.peaks import FINER, Ride, add_to_ride, note_peaks, note_ride
from kinelab.physics.scenes.touchdown.vehicle import Model

_MOST_ROAD_PACE = 256 / TICK
# RK4's substeps under 1/256 of a tick are rationed, so that a run keeps up with real time. They are counted,
# and not timed, so that it replays.
_RATION, _RESERVE = 768, 24_000  # for each tick; and for a blow, which is then followed exactly


class Effort(kit.Record):
    debt: int  # short substeps that rations have not yet made up for
    spent: bool  # the reserve ran out, and no tick has done without implicit steps since
    implicit_steps: int  # in the last tick
    solved: bool  # the last substep was implicit, so the grips hold the loads


class Stiff(NamedTuple):
    effort: Effort
    axes: Array
    scratch: stiff_contact.Scratch


def new_stiff(model: Model) -> Stiff:
    axes = kit.new_records(stiff_contact.Axis, 3 * len(model.gear.points))
    return Stiff(kit.new_record(Effort), axes, kit.new_record(stiff_contact.Scratch))


class OnGround(NamedTuple):
    model: Model
    contacts: contact.Contacts
    peaks: Array
    ride: Ride
    stiff: Stiff
    road_pace: float
    time: float  # at the tick's start
    arriving: bool  # whether it was in the air then


@law
def is_physical(model: Model) -> bool:
    return model.settings.contact_law != ContactLaw.ORBITER


@law
def lift_force(model: Model, time: float) -> Vec:
    settings = model.settings
    share = settings.lift * kit.clamp(2.0 - time / settings.lift_time, 0.0, 1.0)
    return scale(model.to_world[2], share * model.mass.total * settings.gravity)


@law
def out_of_reach(model: Model, body: Body) -> bool:
    """Orbiter looks for no contact above twice a vessel's size."""
    if is_physical(model) or model.settings.vessel_size == 0.0:
        return False
    below = 0.0 if model.ground.shape == RoadShape.RIDGES else road_under(model, body)
    return bool(2.0 * model.settings.vessel_size < body.position[2] - below)


@kit.shared_law
def road_under(model: Model, body: Body) -> float:
    return kit.ground.ground_at(model.ground, body.position[0], body.position[1])[0]


@law
def road_pace_for(model: Model, body: Body) -> float:
    """The substeps a second that keep the wheels from skipping any of the road, through this tick."""
    road, (x, y, z) = model.ground, body.position
    speed = math.sqrt(body.velocity[0] ** 2 + body.velocity[1] ** 2)
    reach = model.reach + norm(body.velocity) * TICK
    if z - reach > road.bump_height:
        return 0.0
    if road.shape == RoadShape.STEP:
        near = (reach + road.radius + road.bump_height) * math.sqrt(1.0 + road.skew**2)
        if abs(x + road.skew * y - road.origin[0]) > near:
            return 0.0
    return min(speed / model.stride, _MOST_ROAD_PACE)


@law
def pulled(model: Model, body: Body, omega: Vec) -> tuple[Vec, Vec]:
    held, arm, target = model.pull
    return kit.pull_loads(
        kit.Pull(held, arm, apply_transposed(model.to_world, target)), model.mass, body, omega
    )


@law
def _loads(parts: OnGround, body: Body, omega: Vec, time: float) -> Loads:
    model, contacts = parts.model, parts.contacts
    if model.gear.on_struts:
        ground = struts.strut_loads(contacts, body, omega)
    elif is_physical(model):
        ground = friction.physical_loads(contacts, body, omega)
    elif out_of_reach(model, body):
        ground = Loads(ZERO, ZERO, 0.0)
    else:
        ground = orbiter_contact.orbiter_loads(contacts, body, omega)
    weight = scale(model.to_world[2], -model.mass.total * model.settings.gravity)
    pull, pull_torque = pulled(model, body, omega)
    if model.settings.lift > 0.0:
        pull = add(pull, lift_force(model, time))
    pace = ground.pace * FINER if model.settings.fine_steps else ground.pace
    return Loads(
        add(add(weight, ground.force), pull), add(ground.torque, pull_torque), pace + parts.road_pace
    )


@kit.shared_law
def _slowed(model: Model, body: Body) -> Body:
    """Orbiter slows an impact until it goes 0.1 m in a step."""
    for point in model.gear.points:
        if body.position[2] + dot(body.rotation[2], vec(point.arm)) < model.ground.bump_height:
            velocity = scale(body.velocity, -orbiter_contact.FASTEST_IMPACT / body.velocity[2])
            return Body(body.position, velocity, body.rotation, body.angular_momentum)
    return body


@law
def _constrain(parts: OnGround, body: Body, dt: float) -> Body:
    model, parts.stiff.effort.solved = parts.model, False
    if is_physical(model):
        body = friction.correct_friction(parts.contacts, body, dt)
    elif parts.arriving and body.velocity[2] < -orbiter_contact.FASTEST_IMPACT:
        body = _slowed(model, body)
    if model.settings.fine_steps and not out_of_reach(model, body):
        note_peaks(model, parts.contacts.grips, parts.peaks, body, lift_force(model, parts.time))
    if model.ground.shape != RoadShape.RIDGES:
        _note_ride(parts, body, dt)
    return body


@kit.shared_law
def _note_ride(parts: OnGround, body: Body, dt: float) -> None:
    model = parts.model
    other = add(
        lift_force(model, parts.time), pulled(model, body, rigid_body.angular_velocity(model.mass, body))[0]
    )
    note_ride(model, parts.contacts.grips, parts.ride, body, other, dt, not out_of_reach(model, body))


@law
def ration(effort: Effort) -> None:
    """As a tick begins."""
    effort.spent &= effort.implicit_steps > 0
    effort.debt, effort.implicit_steps = max(effort.debt - _RATION, 0), 0


@law
def _takes_over(parts: OnGround, body: Body, unstable: bool) -> bool:
    effort = parts.stiff.effort
    if parts.model.settings.fine_steps:
        return False
    effort.spent |= unstable or effort.debt >= _RESERVE
    effort.debt += not effort.spent
    return effort.spent and (not out_of_reach(parts.model, body) or _whirls_freely(parts.model, body))


@kit.shared_law
def _whirls_freely(model: Model, body: Body) -> bool:
    lowest = body.position[2] - model.reach - norm(body.velocity) / kit.IMPLICIT_PACE
    free = lowest > model.ground.bump_height and not model.pull.held
    return bool(free and whirl.steps_to_turn(model.mass, body, 1.0 / kit.IMPLICIT_PACE) > 1.0)


@kit.shared_law
def _implicit_step(parts: OnGround, body: Body, time: float, dt: float) -> tuple[Body, bool]:
    model, effort, lift = parts.model, parts.stiff.effort, lift_force(parts.model, time)
    weight = scale(model.to_world[2], -model.mass.total * model.settings.gravity)
    effort.solved, effort.implicit_steps = True, effort.implicit_steps + 1
    if _whirls_freely(model, body):
        if model.ground.shape != RoadShape.RIDGES:
            add_to_ride(model, parts.ride, lift, 0.0, dt)
        return whirl.whirled(model.mass, body, scale(add(weight, lift), 1.0 / model.mass.total), dt), True
    stiff = False
    while dt > 0.0:  # in one step, unless it whirls
        steps = whirl.steps_to_turn(model.mass, body, dt)
        part = dt / math.ceil(steps) if 1.0 < steps < 1e4 else dt
        body, stiff = _on_stiff_points(parts, body, weight, lift, part)
        dt -= part
    return body, stiff


@law
def _on_stiff_points(parts: OnGround, body: Body, weight: Vec, lift: Vec, dt: float) -> tuple[Body, bool]:
    model, contacts, (_, axes, scratch) = parts.model, parts.contacts, parts.stiff
    orbiter = not is_physical(model)
    if orbiter and parts.arriving and body.velocity[2] < -orbiter_contact.FASTEST_IMPACT:
        body = _slowed(model, body)
    pull, torque = pulled(model, body, rigid_body.angular_velocity(model.mass, body))
    force = add(add(pull, lift), weight)
    after = stiff_contact.implicit_step(contacts, axes, scratch, orbiter, body, force, torque, dt)
    decay = swing = most_load = 0.0
    for i in range(len(model.gear.points)):
        point, load = model.gear.points[i], contacts.grips[i].load
        if load != 0.0:
            decay, swing = decay + point.damping * point.mobility, swing + point.stiffness * point.mobility
            most_load = max(most_load, load)
    if model.ground.shape != RoadShape.RIDGES:
        felt = sub(scale(sub(after.velocity, body.velocity), model.mass.total / dt), weight)
        add_to_ride(model, parts.ride, felt, most_load, dt)
    return after, kit.pace_for(decay, swing) > kit.IMPLICIT_PACE


move = kit.make_stepper(_loads, _constrain, implicit=kit.Implicit(_takes_over, _implicit_step))
