"""A target that follows a route, or is flown by hand."""

import math

import numpy as np

from kinelab.physics.core.compiler import Array, law, shared_law
from kinelab.physics.core.records import Record, Triple
from kinelab.physics.core.steering import direction_of, heading_and_pitch
from kinelab.physics.core.vectors import Vec, add, add_scaled, clamp, limited, norm, put, scale, sub, vec

# A route is a table with a row for each knot: how far along it lies, in metres or seconds; its place; and
# the place's rate of change with that. Between knots it is Hermite's cubic.
NO_ROUTE = np.zeros((0, 7))

_KNOTS_A_LEG, _MOST_KNOTS = 48, 20_000
_SAME_PLACE = 1e-3  # m
_JOIN_SECONDS = 2.0  # in which a target closes 63% of a small gap to its route
_JOIN_SHARE = 0.5  # of its speed, at which it closes a large one
_STEEPEST = math.radians(80)
_THROTTLE_SHARE = 0.5  # by which full throttle raises the speed
_THROTTLE_SECONDS = 1.5


class Target(Record):
    position: Triple
    heading: float
    pitch: float
    speed: float
    yaw_rate: float
    along: float  # its route
    gap: Triple  # from its place on the route, which a live edit has moved


def route_through(places: Array, closed: bool) -> Array:
    """A smooth curve, by its length. Empty if the places are all the same."""
    from scipy.interpolate import CubicSpline  # only now: the import is slow

    places = np.vstack([places, places[:1]]) if closed else places
    first, legs = places[0], np.linalg.norm(np.diff(places, axis=0), axis=1)
    places, legs = np.vstack([first, places[1:][legs > _SAME_PLACE]]), legs[legs > _SAME_PLACE]
    if not len(legs):
        return NO_ROUTE
    places[-1] = first if closed else places[-1]
    # Spaced by the square roots of the legs, a short leg beside a long one makes no loop.
    spacing = np.append(0, np.cumsum(np.sqrt(legs)))
    curve = CubicSpline(spacing, places, bc_type="periodic" if closed else "natural")
    knots = len(legs) * min(max(_MOST_KNOTS // len(legs), 1), _KNOTS_A_LEG)
    at = np.interp(np.linspace(0, len(legs), knots + 1), np.arange(len(spacing)), spacing)
    slopes = curve(at, 1)
    rates, halfway = np.linalg.norm(slopes, axis=1), np.linalg.norm(curve((at[1:] + at[:-1]) / 2, 1), axis=1)
    lengths = np.diff(at) * (rates[:-1] + 4 * halfway + rates[1:]) / 6  # Simpson's rule
    directions = slopes / np.maximum(rates, 1e-9)[:, None]
    return np.ascontiguousarray(np.column_stack([np.append(0, np.cumsum(lengths)), curve(at), directions]))


def timed_route(times: Array, places: Array) -> Array:
    """By time. Each slope is from the rows on either side, so that one bad row spoils only its neighbours."""
    slopes = np.gradient(places, times, axis=0, edge_order=2 if len(times) > 2 else 1)
    return np.ascontiguousarray(np.column_stack([times, places, slopes]))


@law
def _knot(route: Array, row: int) -> tuple[Vec, Vec]:
    return (route[row, 1], route[row, 2], route[row, 3]), (route[row, 4], route[row, 5], route[row, 6])


@shared_law
def on_route(route: Array, closed: bool, along: float) -> tuple[Vec, Vec]:
    """The place and its slope. Past the end of an open route it runs straight on."""
    low, high = 0, len(route) - 1
    if closed:
        along %= route[high, 0]
    if along >= route[high, 0]:
        place, slope = _knot(route, high)
        return add_scaled(place, slope, along - route[high, 0]), slope
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if route[middle, 0] <= along else (low, middle)
    (place, slope), (next_place, next_slope) = _knot(route, low), _knot(route, high)
    span = route[high, 0] - route[low, 0]
    u, chord = (along - route[low, 0]) / span, scale(sub(next_place, place), 1.0 / span)
    cubic = add_scaled(add(slope, next_slope), chord, -2.0)
    square = sub(sub(chord, slope), cubic)
    return (
        add_scaled(place, add_scaled(slope, add_scaled(square, cubic, u), u), u * span),
        add_scaled(slope, add_scaled(scale(square, 2.0), cubic, 3.0 * u), u),
    )


@law
def velocity_of(target: Target) -> Vec:
    return scale(direction_of(target.heading, target.pitch), target.speed)


@law
def set_velocity(target: Target, velocity: Vec) -> None:
    """One that has stopped keeps its direction."""
    target.speed = norm(velocity)
    if target.speed > 1e-9:
        target.heading, target.pitch = heading_and_pitch(velocity)


@shared_law
def follow(target: Target, route: Array, closed: bool, pace: float, speed: float, dt: float) -> None:
    """`pace` is its speed, or 1 on a timed route. With a dt of 0 it is only put in its place."""
    target.along += pace * dt
    closing = limited(scale(vec(target.gap), -1.0 / _JOIN_SECONDS), _JOIN_SHARE * speed)
    put(target.gap, add_scaled(vec(target.gap), closing, dt))
    place, slope = on_route(route, closed, target.along)
    heading_was = target.heading
    put(target.position, add(place, vec(target.gap)))
    set_velocity(target, add_scaled(closing, slope, pace))
    turn = (target.heading - heading_was + math.pi) % (2.0 * math.pi) - math.pi
    target.yaw_rate = turn / dt if dt > 0.0 else 0.0


def join(target: Target, route: Array, closed: bool, time: float | None) -> None:
    """In mid-run it makes for its place at that time or, on a route with no times, for the nearest."""
    nearest = np.linalg.norm(route[:, 1:4] - target.position, axis=1).argmin()
    target.along = route[nearest, 0] if time is None else time
    target.gap[:] = target.position - on_route(route, closed, target.along)[0]


@law
def steer_by_hand(target: Target, stick: Vec, turn_rate: float, cruise: float, dt: float) -> None:
    """The stick is yaw, pitch and throttle, each from −1 to 1. It levels out rather than go underground."""
    yaw, pitch, throttle = stick
    target.yaw_rate = yaw * turn_rate
    target.heading += target.yaw_rate * dt
    wanted = cruise * (1.0 + _THROTTLE_SHARE * throttle)
    target.speed += (wanted - target.speed) * dt / _THROTTLE_SECONDS
    lowest = -math.asin(
        clamp(target.position[2] / max(target.speed, 1e-9), 0.0, 1.0)
    )  # a second from the ground
    target.pitch = clamp(target.pitch + pitch * turn_rate * dt, max(lowest, -_STEEPEST), _STEEPEST)
