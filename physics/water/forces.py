"""Everything that real water and the wind do to a hull, and the motion that results.

The water is treated as calm in the frame of the local sea's plane. Added mass joins the body's own in one
6×6 system, because as a lagged force it would be unstable for a light hull.
"""

import math
from typing import NamedTuple

import numpy as np

from kinelab.physics.core.buoyancy import HullTree, Immersion, immersion, pace_of_bags, with_bags
from kinelab.physics.core.compiler import Array, law, shared_law
from kinelab.physics.core.drag import quadratic_drag
from kinelab.physics.core.integrator import pace_for
from kinelab.physics.core.records import new_record
from kinelab.physics.core.rigid_body import Body, Mass
from kinelab.physics.core.vectors import (
    ZERO,
    Mat,
    Vec,
    add,
    add_scaled,
    apply,
    apply_transposed,
    clamp,
    cross,
    dot,
    norm,
    product,
    put,
    scale,
    sub,
    transposed,
    vec,
)
from kinelab.physics.water import added_mass, inertia, local_sea, memory, stiff_drag
from kinelab.physics.water.face_drag import FACES, Flow, face_drag, wetness
from kinelab.physics.water.local_sea import LocalSea, Plane

_LEAST_WAKE = 0.1  # the share of the drag against plunging that acts at the surface
_EDDIES = 2.0  # the suction behind a sharp hull that heaves, rolls or pitches, over ½ρ·(v·n)²
_STEP_PER_CHANGE = 0.1  # the relative change of the whole mass in one substep
CHEAP_PACE = 1600.0  # substeps a second up to which a rough bound on the pace costs less than a close one


class Water(NamedTuple):
    """One hull in one sea."""

    density: float
    gravity: float
    drag_scale: float
    air_density: float
    tree: HullTree
    capacity: float  # the hull's whole volume
    reach: float
    spread: Mat  # the covariance of that volume
    faces: Array
    sharpness: float
    table: added_mass.Table
    body_mass: Array  # the body's own, 6×6 about its origin
    memory: memory.Memory
    rest_area: float  # of the waterplane, where it floats
    rest_axes: Mat  # rows: the level axes there
    seas: local_sea.Seas


class WaterState(memory.MemoryState):
    cb_depth: float  # as the last substep ended
    settled_time: float  # when that was


class Work(NamedTuple):
    """Scratch space for one call of a kernel."""

    sea: LocalSea
    matrices: Array
    system: Array
    damping: Array  # see stiff_drag
    spare: Array
    loads: Array
    wetness: Array
    memory_input: Array
    request: Array  # see added_mass.look_up


def new_work() -> Work:
    return Work(
        sea=new_record(LocalSea),
        matrices=np.zeros((added_mass.ROWS, 36)),
        system=np.zeros((6, 6)),
        damping=np.zeros((6, 6)),
        spare=np.zeros((2, 6, 6)),
        loads=np.zeros(6),
        wetness=np.zeros(FACES),
        memory_input=np.zeros(6),
        request=np.zeros(3, np.int64),
    )


class Surroundings(NamedTuple):
    wind: Vec
    bags: Array
    bag_radius: float
    bag_pace: float  # see pace_of_bags
    force: Vec  # all others but the weight, in world axes and about the CG
    torque: Vec


class Result(NamedTuple):
    """In world axes, and about the CG."""

    force: Vec  # everything, the weight included
    torque: Vec
    pace: float
    volume: float
    cb_arm: Vec
    cb_depth: float
    pressure: Vec  # of the undisturbed sea
    drag: Vec
    drag_torque: Vec
    wind: Vec
    sinking: float  # the speed into the water
    added_mass: float  # against that motion
    energy: float  # of the water that moves with the hull
    deadrise: float


@law
def feel_sea(
    water: Water, mass: Mass, body: Body, state: WaterState, time: float, ahead: float, work: Work
) -> None:
    """Sums the waves where the hull will be, some seconds ahead."""
    r = body.rotation
    place = add_scaled(sub(body.position, apply(r, mass.cg)), body.velocity, ahead)
    forward, left = apply(r, water.rest_axes[0]), apply(r, water.rest_axes[1])
    heading = math.atan2(forward[1] - left[0], forward[0] + left[1])
    spread = product(product(r, water.spread), transposed(r))
    local_sea.sample(water.seas, place, time + ahead, spread, state.cb_depth, heading, work.sea)


@law
def _wake(water: Water, up: Vec, level: float) -> float:
    """A wake takes some travel to form, and until then slamming and waves stand for the water's resistance.

    So the drag against plunging comes in as the hull goes under. This is its share.
    """
    height = added_mass.half_height(water.table, up)
    under = clamp((level - dot(up, water.table.centre)) / (2.0 * height), 0.0, 1.0)
    return _LEAST_WAKE + (1.0 - _LEAST_WAKE) * under * under * (3.0 - 2.0 * under)


@law
def _eddies(
    water: Water, up: Vec, wet: Array, flow: Flow, share: float, damping: Array | None
) -> tuple[Vec, Vec, float]:
    """Sharp edges need no such travel. They shed eddies at once, which suck at the faces behind them.

    At speed the suction draws air down from the surface instead, and is lost.
    """
    rise = dot(flow.velocity, up)
    froude_squared = rise * rise / (4.0 * water.gravity * water.table.breadth + 1e-300)
    share /= 1.0 + froude_squared * froude_squared
    back = Flow(scale(up, -rise), scale(flow.spin, -1.0), flow.density * share)
    force, torque, growth = face_drag(water.faces, wet, True, back)
    if damping is not None:
        stiff_drag.add_faces(damping, water.faces, wet, True, back, up, (0.0, 1.0))
    return scale(up, -dot(force, up)), scale(torque, -1.0), growth


@shared_law
def _drag(
    water: Water,
    around: Surroundings,
    up: Vec,
    level: float,
    wet: Array,
    in_water: bool,
    flow: Flow,
    damping: Array | None,
) -> tuple[Vec, Vec, float]:
    """With a rough bound on its growth for each m/s. Its slope goes into `damping`, if there is one."""
    wake = _wake(water, up, level) if in_water else 1.0
    kept = wake ** (1.0 / 3.0) if in_water else 1.0  # it scales the speed, which counts twice, and the force
    velocity = add_scaled(flow.velocity, up, (kept - 1.0) * dot(flow.velocity, up))
    felt = Flow(velocity, flow.spin, flow.density)
    force, torque, growth = face_drag(water.faces, wet, in_water, felt)
    if damping is not None:
        stiff_drag.add_faces(damping, water.faces, wet, in_water, felt, up, (1.0, kept))
    force = add_scaled(force, up, (kept - 1.0) * dot(force, up))
    if wake < 1.0 and water.sharpness > 0.0:
        suck, twist, more = _eddies(water, up, wet, flow, _EDDIES * water.sharpness * (1.0 - wake), damping)
        force, torque, growth = add(force, suck), add(torque, twist), growth + more
    for i in range(len(around.bags) if around.bag_radius > 0.0 else 0):
        place = vec(around.bags[i])
        under = clamp(0.5 + 0.5 * (level - dot(place, up)) / around.bag_radius, 0.0, 1.0)
        area = 0.5 * math.pi * around.bag_radius**2 * (under if in_water else 1.0 - under)
        moving = add(flow.velocity, cross(flow.spin, place))
        push = quadratic_drag(moving, flow.density, area)
        force, torque = add(force, push), add(torque, cross(place, push))
        growth += flow.density * area * norm(moving) * (1.0 + dot(place, place) / water.reach**2)
        if damping is not None:
            stiff_drag.add_point(damping, place, flow.density * area * norm(moving))
    return force, torque, growth


@law
def _drag_pace(
    water: Water, around: Surroundings, up: Vec, level: float, work: Work, air: Flow, flow: Flow
) -> float:
    """The close bound, which may add to the system's mass."""
    for i in range(6):
        for j in range(6):
            work.damping[i, j] = 0.0
    _drag(water, around, up, level, work.wetness, False, air, work.damping)
    _drag(water, around, up, level, work.wetness, True, flow, work.damping)
    return pace_for(stiff_drag.limited_decay(work.system, work.damping, work.spare), 0.0)


@law
def _wave_forces(
    water: Water, state: WaterState, work: Work, wet: Immersion, up: Vec, flow: Flow, time: float
) -> None:
    """Adds the waves that the hull makes and scatters to the loads. Both fade with its waterplane."""
    share = min(wet.area / water.rest_area, 1.0)
    put(work.memory_input, scale(flow.velocity, share))
    put(work.memory_input[3:], scale(flow.spin, share))
    upright = share * max(dot(up, water.rest_axes[2]), 0.0) ** 2
    for axis in range(6):
        made = memory.resistance(water.memory, state, work.memory_input, time - state.settled_time, axis)
        leftover = work.sea.leftover[0, axis] + (time - work.sea.time) * work.sea.leftover[1, axis]
        work.loads[axis] += upright * leftover - share * made


@law
def _add_loads(work: Work, force: Vec, torque: Vec, factor: float) -> None:
    put(work.loads, add_scaled(vec(work.loads), force, factor))
    put(work.loads[3:], add_scaled(vec(work.loads[3:]), torque, factor))


@law
def _moved_water(
    water: Water, work: Work, wet: Immersion, r: Mat, plane: Plane, flow: Flow
) -> tuple[float, float, float]:
    """Adds the added mass to the system. Gives the pace that it needs, its energy and its size in heave."""
    up, matrices = apply_transposed(r, plane.up), work.matrices
    added_mass.look_up(water.table, up, plane.depth, wet.volume / water.capacity, work.request, matrices)
    found = inertia.reaction(matrices, wet, water.capacity, water.gravity, up, flow.velocity, flow.spin)
    _add_loads(work, found.force, found.torque, water.density)
    # What it takes to accelerate with the water is taken off, and the axes turn under the velocity.
    carried = add(apply_transposed(r, plane.acceleration), cross(flow.spin, flow.velocity))
    turned = apply_transposed(r, vec(work.sea.spin_change))
    force, torque = added_mass.times(matrices, added_mass.VALUE, carried, turned)
    _add_loads(work, force, torque, water.density)
    change = 0.0
    for i in range(6):
        for j in range(6):
            work.system[i, j] += water.density * matrices[added_mass.VALUE, 6 * i + j]
        change = max(change, abs(matrices[added_mass.BY_SHARE, 7 * i]) / work.system[i, i])
    pace = max(found.pace, water.density * change * abs(found.wetting) / _STEP_PER_CHANGE)
    pace = max(pace, added_mass.turning_pace(water.table, up, flow.spin))
    heave = dot(added_mass.times(matrices, added_mass.VALUE, up, ZERO)[0], up)
    return pace, water.density * found.energy, water.density * heave


@shared_law
def water_loads(
    water: Water,
    mass: Mass,
    state: WaterState,
    work: Work,
    around: Surroundings,
    body: Body,
    omega: Vec,
    time: float,
) -> Result:
    """The sums are in the hull's axes and about its origin. `feel_sea` must have been called in this tick."""
    r, cg = body.rotation, mass.cg
    arm = apply(r, cg)
    plane = local_sea.plane_at(work.sea, sub(body.position, arm), time)
    up, level = apply_transposed(r, plane.up), plane.depth
    moving, spin = sub(body.velocity, cross(omega, arm)), apply_transposed(r, omega)
    flow = Flow(
        apply_transposed(r, sub(moving, plane.velocity)),
        sub(spin, apply_transposed(r, plane.spin)),
        water.density * water.drag_scale,
    )

    wet = immersion(water.tree, up, level)
    volume, moment = with_bags(wet.volume, wet.moment, around.bags, around.bag_radius, up, level)
    cb = scale(moment, 1.0 / volume) if volume > 0.0 else cg
    pressure = scale(add(plane.acceleration, (0.0, 0.0, water.gravity)), water.density * volume)
    lift = apply_transposed(r, pressure)

    wetness(water.faces, up, level if wet.volume > 0.0 else -2.0 * water.reach, work.wetness)
    air = Flow(apply_transposed(r, sub(moving, around.wind)), spin, water.air_density)
    wind, wind_torque, growth = _drag(water, around, up, level, work.wetness, False, air, None)
    drag, drag_torque = ZERO, ZERO
    if volume > 0.0 and flow.density > 0.0:
        drag, drag_torque, water_growth = _drag(water, around, up, level, work.wetness, True, flow, None)
        growth += water_growth

    # The CG circles the origin, and a spinning body resists being turned.
    circling, gyroscopic = cross(spin, cross(spin, cg)), cross(spin, apply(mass.inertia, spin))
    weight = (0.0, 0.0, -mass.total * water.gravity)
    at_cg = add_scaled(apply_transposed(r, add(around.force, weight)), circling, -mass.total)
    put(work.loads, at_cg)
    put(work.loads[3:], add(cross(cg, at_cg), sub(apply_transposed(r, around.torque), gyroscopic)))
    _add_loads(work, lift, cross(cb, lift), 1.0)
    _add_loads(work, add(drag, wind), add(drag_torque, wind_torque), 1.0)
    _wave_forces(water, state, work, wet, up, flow, time)
    for i in range(6):
        for j in range(6):
            work.system[i, j] = water.body_mass[i, j]
    pace = energy = heave_mass = 0.0
    if wet.volume > 0.0:
        pace, energy, heave_mass = _moved_water(water, work, wet, r, plane, flow)
    give = 1.0 / min(work.system[0, 0], work.system[1, 1], work.system[2, 2])
    give += water.reach**2 / min(work.system[3, 3], work.system[4, 4], work.system[5, 5])
    drag_pace = pace_for(4.0 * growth * give, 0.0)
    if drag_pace > CHEAP_PACE:
        drag_pace = max(_drag_pace(water, around, up, level, work, air, flow), CHEAP_PACE)
    inertia.solve(work.system, work.loads)

    turning = vec(work.loads[3:])
    force = scale(apply(r, add(vec(work.loads), add(cross(turning, cg), circling))), mass.total)
    torque = apply(r, add(apply(mass.inertia, turning), gyroscopic))
    sinking = -dot(flow.velocity, up)
    pace = max(
        pace,
        drag_pace,
        pace_of_bags(around.bags, around.bag_radius, around.bag_pace, up, level),
        water.memory.frequencies[-1],
    )
    if abs(level) < 2.0 * water.reach + 0.01 * abs(sinking):  # so that it cannot jump the surface in one step
        pace = max(pace, abs(sinking) / (0.25 * min(water.table.half_size)))
    return Result(
        force,
        torque,
        pace,
        volume,
        apply(r, sub(cb, cg)),
        max(level - dot(up, cb), 0.0) if volume > 0.0 else 0.0,
        pressure,
        apply(r, drag),
        apply(r, sub(drag_torque, cross(cg, drag))),
        apply(r, wind),
        sinking,
        heave_mass,
        energy,
        inertia.deadrise(wet),
    )


@law
def settle(water: Water, state: WaterState, work: Work, cb_depth: float, dt: float) -> None:
    """After a substep, whose last stage left the memory's input in `work`."""
    memory.advance(water.memory, state, work.memory_input, dt)
    state.cb_depth, state.settled_time = cb_depth, state.settled_time + dt
