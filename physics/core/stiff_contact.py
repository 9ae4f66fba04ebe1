"""An implicit step on sprung points, for those too stiff for RK4 to follow in real time.

The forces are those at the step's end (backward Euler), so no stiffness makes it unstable. Its price is
that it damps whatever vibrates within a few steps. With u the body's velocity and spin, M its mass matrix,
and each force f acting along an axis whose rate is J·u,

    M·(u − free) = dt·Σ J·f(J·u).

Every f falls as its rate rises, so u is the least of a convex function, which Newton's method finds. Friction
is a damper whose strength is its limit over the last slip, so it takes energy away whether or not that has
converged. A point that sticks creeps at under 0.1 µm/s.
"""

import math
from typing import Annotated, TypeAlias

from kinelab.physics.core.compiler import Array, law, shared_law
from kinelab.physics.core.contact import ContactPoint, Contacts, Grip, drive_force, tangents, touch, travel
from kinelab.physics.core.friction import allowed
from kinelab.physics.core.orbiter_contact import DEEPEST, DEEPEST_GRIP, fading
from kinelab.physics.core.records import Record
from kinelab.physics.core.rigid_body import Body, angular_velocity, in_world, turning
from kinelab.physics.core.struts import on_strut
from kinelab.physics.core.vectors import (
    ZERO,
    Mat,
    Vec,
    add_scaled,
    clamp,
    cross,
    dot,
    product,
    put,
    scale,
    squared_up,
    transposed,
    vec,
)

Six: TypeAlias = Annotated[Array, "f8", 6]  # linear, and then angular

_CREEP = 1e-7  # m/s
_MOST_PASSES, _MOST_ITERATIONS = 3, 12
_NEAR = 0.02  # m: a point further above the ground cannot reach it in a step, at under 500 m/s


class Axis(Record):
    """A force of max(preload − damping·rate + stop·max(onset − rate, 0), floor). A point has three."""

    lever: Six  # J
    preload: float
    damping: float
    rebound: float  # in place of `damping`, at rates above 0
    stop: float
    onset: float
    floor: float
    rate: float
    change: float  # of the rate, in one whole step of Newton's
    force: float
    bearing: float  # N that the point's friction counts on; its first axis keeps this between steps


class Scratch(Record):
    mass: Annotated[Array, "f8", 36]  # M, row by row
    factor: Annotated[Array, "f8", 36]  # M + dt·Σ J·slope·Jᵀ, and then its Cholesky factor
    free: Six
    motion: Six  # u
    change: Six


@law
def _aim(axis: Axis, arm: Vec, direction: Vec) -> None:
    axis.lever[0], axis.lever[1], axis.lever[2] = direction
    axis.lever[3], axis.lever[4], axis.lever[5] = cross(arm, direction)
    axis.stop, axis.floor = 0.0, -math.inf


@law
def _dot(a: Array, b: Array) -> float:
    return float(a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] + a[4] * b[4] + a[5] * b[5])


@law
def _force(axis: Axis, rate: float) -> tuple[float, float]:
    """The force at a rate, and how steeply it falls there."""
    slope = axis.rebound if rate > 0.0 else axis.damping
    stop = axis.stop if rate < axis.onset else 0.0
    force = axis.preload - slope * rate + stop * (axis.onset - rate)
    return (force, slope + stop) if force > axis.floor else (axis.floor, 0.0)


@shared_law
def _find_axes(contacts: Contacts, axes: Array, orbiter: bool, body: Body, omega: Vec, dt: float) -> None:
    """Sets the springs, and each grip's gain to the cosine of its spring's lean, or to 0 out of reach."""
    gear = contacts.gear
    for i in range(len(gear.points)):
        point, grip, spring = gear.points[i], contacts.grips[i], axes[3 * i]
        at = touch(contacts.ground, point, body, omega)
        grip.gain = grip.jam_stiffness = grip.load = 0.0
        put(grip.friction, ZERO)
        if not at.depth > -_NEAR:
            spring.bearing = 0.0
            continue
        depth, lean = travel(gear, at), at.normal[2] if gear.upright else 1.0
        stiffness, damping, rebound = point.stiffness, point.damping, point.damping
        if gear.on_struts:
            at, _, lean = on_strut(point, body, omega, at)
            depth, speed = at.depth, abs(dot(at.velocity, at.normal)) / lean
            damping += point.square * speed
            rebound = point.rebound + point.square_rebound * speed if depth > 0.0 else damping
        along, across = tangents(vec(point.axle), body, at.normal)
        _aim(spring, at.arm, scale(at.normal, 1.0 / lean))
        _aim(axes[3 * i + 1], at.arm, along)
        _aim(axes[3 * i + 2], at.arm, across)
        put(grip.along, along)
        put(grip.across, across)
        grip.gain, grip.drive = lean, drive_force(gear, point, dot(at.velocity, along))

        # A damper acts only over the part of the step that its point spends in the ground.
        spring.preload, spring.floor = stiffness * depth + damping * min(depth, 0.0) / dt, 0.0
        if orbiter:
            spring.floor = -damping * max(depth, 0.0) / dt
            spring.bearing = stiffness * clamp(depth, 0.0, DEEPEST_GRIP)
            if depth > DEEPEST:
                spring.preload, stiffness = stiffness * DEEPEST, 0.0
        elif gear.compression_limit > 0.0:
            spring.stop = stiffness * gear.bump_stop_scale * dt
            spring.onset = (depth - gear.compression_limit) / dt
        spring.damping, spring.rebound = damping + stiffness * dt, rebound + stiffness * dt


@law
def _resist(axis: Axis, drive: float, wanted: float, strongest: float) -> None:
    """Makes it the damper that gives the wanted force at its present rate."""
    damping = clamp((drive - wanted) / axis.rate, 0.0, strongest) if axis.rate != 0.0 else strongest
    axis.preload, axis.damping, axis.rebound = wanted + damping * axis.rate, damping, damping


@law
def _set_friction(
    point: ContactPoint, grip: Grip, bearing: float, along: Axis, across: Axis, orbiter: bool
) -> None:
    radius = max(point.mu_along, point.mu_across) * bearing
    strongest = radius / _CREEP
    if orbiter:
        drive = clamp(grip.drive, -point.mu_across * bearing, point.mu_across * bearing)
        ahead = drive + point.mu_along * bearing * fading(along.rate)
        aside = point.mu_across * bearing * fading(across.rate)
    else:
        grip.load, drive = bearing, clamp(grip.drive, -radius, radius)
        ahead, aside = allowed(point, grip, drive - strongest * along.rate, -strongest * across.rate)
    _resist(along, drive, ahead, strongest)
    _resist(across, 0.0, aside, strongest)


@shared_law
def _solve(matrix: Array, x: Array) -> None:
    """In place, by Cholesky's method, from the lower triangle. The diagonal is left inverted."""
    for i in range(6):
        for j in range(i + 1):
            rest = matrix[6 * i + j]
            for k in range(j):
                rest -= matrix[6 * i + k] * matrix[6 * j + k]
            if j < i:
                matrix[6 * i + j] = rest * matrix[7 * j]
            else:
                matrix[7 * i] = 1.0 / math.sqrt(max(rest, 1e-15 * matrix[7 * i]))
        for k in range(i):
            x[i] -= matrix[6 * i + k] * x[k]
        x[i] *= matrix[7 * i]
    for i in range(5, -1, -1):
        for k in range(i + 1, 6):
            x[i] -= matrix[6 * k + i] * x[k]
        x[i] *= matrix[7 * i]


@shared_law
def _newton(grips: Array, axes: Array, work: Scratch, dt: float) -> bool:
    """One iteration. It is the last if every force stayed on the straight piece that it began on."""
    for i in range(6):
        work.change[i] = 0.0
        for j in range(6):
            work.factor[6 * i + j] = work.mass[6 * i + j]
            work.change[i] += work.mass[6 * i + j] * (work.free[j] - work.motion[j])
    for index in range(len(axes)):
        axis = axes[index]
        if grips[index // 3].gain > 0.0:
            force, slope = _force(axis, axis.rate)
            if force != 0.0 or slope != 0.0:
                for i in range(6):
                    work.change[i] += dt * force * axis.lever[i]
                    weight = dt * slope * axis.lever[i]
                    for j in range(6):
                        work.factor[6 * i + j] += weight * axis.lever[j]
    _solve(work.factor, work.change)

    straight = True
    for index in range(len(axes)):
        axis = axes[index]
        if grips[index // 3].gain > 0.0:
            axis.change = _dot(axis.lever, work.change)
            straight &= _force(axis, axis.rate)[1] == _force(axis, axis.rate + axis.change)[1]
    share = 1.0 if straight else _best_share(grips, axes, work, dt)
    for i in range(6):
        work.motion[i] += share * work.change[i]
    for index in range(len(axes)):
        axis = axes[index]
        if grips[index // 3].gain > 0.0:
            axis.rate += share * axis.change
            axis.force = _force(axis, axis.rate)[0]
    return straight


@shared_law
def _best_share(grips: Array, axes: Array, work: Scratch, dt: float) -> float:
    """Of Newton's step: where the function is least along it. Without this, contacts can flicker for ever."""
    lean = bend = 0.0
    for i in range(6):
        for j in range(6):
            lean += work.change[i] * work.mass[6 * i + j] * (work.motion[j] - work.free[j])
            bend += work.change[i] * work.mass[6 * i + j] * work.change[j]
    low, high, share = 0.0, 1.0, 1.0
    for _ in range(_MOST_ITERATIONS):
        rise, curve = lean + share * bend, bend
        for index in range(len(axes)):
            axis = axes[index]
            if grips[index // 3].gain > 0.0:
                force, slope = _force(axis, axis.rate + share * axis.change)
                rise, curve = rise - dt * force * axis.change, curve + dt * slope * axis.change**2
        low, high = (low, share) if rise > 0.0 else (share, high)
        if low == high or abs(rise) <= 1e-6 * share * curve:
            break
        better = share - rise / curve
        share = better if low < better < high else 0.5 * (low + high)
    return share


@law
def _turned(rotation: Mat, omega: Vec, at: Mat, dt: float) -> Mat:
    rate = turning(omega, at)
    first, second = add_scaled(rotation[0], rate[0], dt), add_scaled(rotation[1], rate[1], dt)
    return squared_up((first, second, add_scaled(rotation[2], rate[2], dt)))


@law
def _put_six(six: Array, linear: Vec, angular: Vec) -> None:
    six[0], six[1], six[2] = linear
    six[3], six[4], six[5] = angular


@shared_law
def implicit_step(
    contacts: Contacts,
    axes: Array,
    work: Scratch,
    orbiter: bool,
    body: Body,
    force: Vec,
    torque: Vec,
    dt: float,
) -> Body:
    """Under another force and torque besides the ground's. It leaves each load and friction in its grip."""
    mass, grips = contacts.mass, contacts.grips
    omega = angular_velocity(mass, body)
    _find_axes(contacts, axes, orbiter, body, omega, dt)

    halfway = _turned(body.rotation, omega, body.rotation, 0.5 * dt)  # whose inertia keeps a tumble's energy
    inertia = product(product(halfway, mass.inertia), transposed(halfway))
    for i in range(3):
        work.mass[7 * i] = mass.total
        work.mass[21 + 6 * i], work.mass[22 + 6 * i], work.mass[23 + 6 * i] = inertia[i]
    spin = in_world(mass.inverse_inertia, halfway, add_scaled(body.angular_momentum, torque, dt))
    _put_six(work.free, add_scaled(body.velocity, force, dt / mass.total), spin)
    _put_six(work.motion, body.velocity, omega)
    for index in range(len(axes)):
        axes[index].rate = _dot(axes[index].lever, work.motion)

    for _ in range(_MOST_PASSES):
        for i in range(len(grips)):
            if grips[i].gain > 0.0:
                point, bearing = contacts.gear.points[i], axes[3 * i].bearing
                _set_friction(point, grips[i], bearing, axes[3 * i + 1], axes[3 * i + 2], orbiter)
        for _ in range(_MOST_ITERATIONS):
            if _newton(grips, axes, work, dt):
                break
        overborne = False  # a point that was stuck has been struck, and its damper is now far too strong
        for i in range(len(grips)):
            point, grip, spring = contacts.gear.points[i], grips[i], axes[3 * i]
            if grip.gain > 0.0:
                along, across = axes[3 * i + 1].force, axes[3 * i + 2].force
                put(grip.friction, add_scaled(scale(vec(grip.along), along), vec(grip.across), across))
                most = 2.0 * (point.mu_along + point.mu_across) * spring.bearing
                overborne |= along * along + across * across > most * most
                grip.load = spring.force / grip.gain
                if not orbiter:  # by halves, or friction that lifts its own point would come and go
                    spring.bearing = (
                        0.5 * (spring.bearing + grip.load) if spring.bearing > 1e-9 else grip.load
                    )
        if not overborne:
            break

    velocity, omega = vec(work.motion), (work.motion[3], work.motion[4], work.motion[5])
    rotation = _turned(body.rotation, omega, _turned(body.rotation, omega, body.rotation, 0.5 * dt), dt)
    momentum = in_world(mass.inertia, halfway, omega)
    return Body(add_scaled(body.position, velocity, dt), velocity, rotation, momentum)
