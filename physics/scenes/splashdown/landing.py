"""The splashdown scene in real water or under parachutes: its model, state, step and further channels."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, NamedTuple

import numpy as np

from kinelab.physics import kit
from kinelab.physics.kit import (
    TICK,
    X_AXIS,
    ZERO,
    Array,
    Body,
    Clock,
    InputError,
    Loads,
    Values,
    Vec,
    add,
    add_scaled,
    apply,
    common,
    cross,
    dot,
    law,
    norm,
    parachute,
    put,
    rigid_body,
    scale,
    shared_law,
    sub,
    vec,
    water,
)
from kinelab.physics.scenes.splashdown import motion
from kinelab.physics.scenes.splashdown.hull import Hull, hull_of
from kinelab.physics.scenes.splashdown.sea_params import sea_of

EVENTS = kit.Events()
_ENTRY = EVENTS.add("entry", "Met real water, or landed under parachutes")
_CUT = EVENTS.add("cut", "The parachutes were cut loose")
_FLAT_SLAM = EVENTS.add(
    "flat_slam",
    "A flat face hit the water. Trapped air and flexing set such a peak, and the model has neither",
    "its peak g cannot be trusted",
)
_FLAT = math.tan(math.radians(3))  # under this slope a face traps air (Chuang, 1966)
_SLAM = 2.0  # g
_WIND_LAG = 0.5  # s, twice over: how a change of wind eases in
_MOST_SPIN = 1500.0  # rad/s in waves past breaking, which could otherwise feed it without limit
_LAYER_SIZE = len(water.Sea._fields) + 2


class Row:
    water_force = kit.vector_channel("N", "Slamming, added mass, and radiated and scattered waves")
    wind_force = kit.vector_channel("N", "Force of the air on the hull")
    added_mass = kit.channel("kg", "The water that moves with the hull in a sudden heave")
    entry_speed = kit.channel("m/s", "Speed into the water, along the surface's normal")
    hanging = kit.channel("", "1 while the parachutes are attached", discrete=True)
    riser_force = kit.channel("N", "Tension in the parachutes' riser")
    riser = kit.vector_channel("m", "Where the riser is fixed")
    canopy = kit.vector_channel("m", "Position of the parachutes")


class State(motion.State, water.WaterState, parachute.ParachuteState):
    wind: Annotated[Array, "f8", (2, 3)]  # after one lag, and after both
    layers: Annotated[Array, "f8", (water.MOST_LAYERS, _LAYER_SIZE)]  # of the sea; see `layers_of`
    layer_count: int
    wet: bool
    landed_at: float
    g_peak: float
    slam: float  # the g of the peak that is under way, and the wet hull's slope then
    slam_deadrise: float


@dataclass(frozen=True)
class Model:
    """Quick to build: the hull's coefficients wait until it is run."""

    plain: motion.Model
    hull: Hull
    parachute: parachute.Parachute
    wind: Vec
    sea: water.Sea
    real: bool
    pace: float  # that it needs in every pose


class _Stage(kit.LastClip):
    """What the last stage of a substep found, which counts only if the substep is kept."""

    g_load: float
    deadrise: float
    cb_depth: float
    wet: bool
    pull: kit.Triple


class _Running(NamedTuple):
    plain: motion.Model
    real: bool
    water: water.Water
    parachute: parachute.Parachute
    wind: Vec
    pace: float
    most_spin: float
    work: water.Work
    stage: _Stage


class _Parts(NamedTuple):
    run: _Running
    state: State


def is_used(values: Values) -> bool:
    return bool(values["water_model"] == "real" or values["parachutes"])


def _extent(hull: Hull, cg: Vec, direction: Array) -> float:
    """From the CG to the hull's furthest point, along a direction in its own axes."""
    return float((hull.triangles.reshape(-1, 3) @ direction).max() - direction @ cg)


def build(values: Values) -> Model:
    real, hull = values["water_model"] == "real", hull_of(values)
    undragged = {**values, "linear_drag": 0.0, "angular_drag": 0.0}
    plain = motion.build(undragged, water.CHEAP_PACE) if real else motion.build(values)
    settings = plain.settings
    if settings.parachutes and not settings.air_density:
        raise InputError("parachutes need air; raise air_density, or set parachutes = 0")
    line = np.array([0, math.sin(settings.hang_angle), math.cos(settings.hang_angle)])
    chutes = parachute.parachute_of(
        count=values["parachutes"],
        drag_area=values["parachute_area"],
        length=values["riser_length"],
        arm=kit.as_vec(line * _extent(hull, values["cg_offset"], line) if settings.parachutes else ZERO),
        load=values["mass"],
        air_density=values["air_density"],
        gravity=values["gravity"],
    )
    wind = settings.wind * np.array([math.cos(settings.wave_direction), math.sin(settings.wave_direction), 0])
    pace = max(plain.pace, _riser_pace(plain.mass, chutes)) if chutes.drag_area else plain.pace
    return Model(plain, hull, chutes, kit.as_vec(wind), sea_of(values), real, pace)


def _riser_pace(mass: kit.Mass, chutes: parachute.Parachute) -> float:
    """The canopy's step is of low order, and wants a wide margin. Only the hull's turning can be stiff."""
    give = float(rigid_body.mobility(mass, np.array([chutes.arm]))[0]) + 1 / chutes.moving_mass
    wide, narrow = (
        kit.pace_for(margin * chutes.damping * give, chutes.stiffness * give) for margin in (8, 2)
    )
    return max(min(wide, water.CHEAP_PACE), narrow)


def start(model: Model) -> State:
    state, settings, chutes = kit.new_record(State), model.plain.settings, model.parachute
    motion.place(model.plain, state)
    state.wind[:], state.landed_at = model.wind, math.inf
    _keep_layers(state, (water.Layer(model.sea),))
    state.wet = settings.height < _extent(model.hull, model.plain.mass.cg, -state.rotation[6:])
    if settings.parachutes:
        body = rigid_body.read_body(state)
        state.velocity += add(model.wind, (0.0, 0.0, -parachute.descent_speed(chutes, settings.mass)))
        line = apply(kit.rotation_about(X_AXIS, settings.swing), kit.Z_AXIS)
        length = chutes.length + settings.mass * settings.gravity / chutes.stiffness
        state.canopy[:] = add_scaled(add(body.position, apply(body.rotation, chutes.arm)), line, length)
        state.canopy_velocity[:], state.hanging = state.velocity, True
    return state


def layers_of(state: State) -> tuple[water.Layer, ...]:
    rows = state.layers[: state.layer_count].tolist()
    return tuple(water.Layer(water.Sea(*row[:-2]), *row[-2:]) for row in rows)


def _keep_layers(state: State, layers: tuple[water.Layer, ...]) -> None:
    state.layer_count = len(layers)
    state.layers[: len(layers)] = [(*layer.sea, layer.start, layer.duration) for layer in layers]


def adapt(change: kit.Change[Model], state: State) -> None:
    rigid_body.keep_motion(state, change.before.plain.mass, change.after.plain.mass)
    _keep_layers(state, water.eased(layers_of(state), change.after.sea, change.time))


@lru_cache(maxsize=4)
def wet_hull_of(hull: Hull) -> water.WetHull:
    return water.WetHull(hull.triangles, hull.tree)


@law
def _riser(run: _Running, state: State, body: Body, omega: Vec, time: float) -> tuple[Vec, Vec, float]:
    pull, energy = parachute.riser_pull(run.parachute, state, body, omega, time - state.settled_time)
    return pull, cross(apply(body.rotation, run.parachute.arm), pull), energy


@shared_law
def _forces(run: _Running, state: State, body: Body, omega: Vec, time: float) -> water.Result:
    model = run.plain
    riser, riser_torque, _ = _riser(run, state, body, omega, time)
    radius = motion.bag_radius(model, state)
    put(run.stage.pull, riser)
    if run.real:
        pull, pull_torque = kit.pull_loads(model.pull, model.mass, body, omega)
        around = water.Surroundings(
            vec(state.wind[1]),
            model.bags,
            radius,
            model.bag_pace,
            add(pull, riser),
            add(pull_torque, riser_torque),
        )
        return water.water_loads(run.water, model.mass, state, run.work, around, body, omega, time)
    # Trick's drag acts in the air too. It waits for the landing, so that both waters are met alike.
    floating = motion.Floating(model, radius, run.stage)
    f = motion.forces(floating, body, omega)
    dragging = 1.0 if state.landed_at < math.inf else 0.0
    drag, drag_torque = scale(f.drag, dragging), scale(f.drag_torque, dragging)
    force = add((0.0, 0.0, f.buoyancy - f.weight), add(drag, add(f.pull, riser)))
    torque = add(add(f.buoyancy_torque, drag_torque), add(f.pull_torque, riser_torque))
    lift, sinking = (0.0, 0.0, f.buoyancy), -body.velocity[2]
    return water.Result(
        force,
        torque,
        motion.bag_pace(floating, body),
        f.volume,
        f.cb_arm,
        0.0,
        lift,
        drag,
        drag_torque,
        ZERO,
        sinking,
        0.0,
        0.0,
        math.inf,
    )


@law
def _loads(parts: _Parts, body: Body, omega: Vec, time: float) -> Loads:
    run, state = parts
    found, settings = _forces(run, state, body, omega, time), run.plain.settings
    felt = add(found.force, (0.0, 0.0, settings.mass * settings.gravity))
    run.stage.g_load = norm(felt) / (settings.mass * common.STANDARD_GRAVITY)
    run.stage.cb_depth, run.stage.wet = found.cb_depth, found.volume > 0.0
    run.stage.deadrise = found.deadrise
    canopy = 2.0 * parachute.canopy_decay(run.parachute, state, vec(state.wind[1]))
    return Loads(found.force, found.torque, max(found.pace, run.pace, canopy))


@law
def _settle(parts: _Parts, body: Body, dt: float) -> Body:
    run, state = parts
    water.settle(run.water, state, run.work, run.stage.cb_depth, dt)
    if run.parachute.drag_area > 0.0:
        parachute.move_canopy(run.parachute, state, vec(run.stage.pull), vec(state.wind[1]), dt)
    state.g_peak = max(state.g_peak, run.stage.g_load)
    if run.stage.g_load > state.slam:
        state.slam, state.slam_deadrise = run.stage.g_load, run.stage.deadrise
    if norm(rigid_body.angular_velocity(run.plain.mass, body)) > run.most_spin:  # reported as a runaway
        return Body(body.position, body.velocity, body.rotation, (math.nan, 0.0, 0.0))
    return body


_move = kit.make_stepper(_loads, _settle, smooth=True)


@law
def _step(run: _Running, state: State, clock: Clock) -> None:
    model, time = run.plain, kit.tick_start(clock)
    motion.fill_bags(model, state)
    for lag, goal in ((0, run.wind), (1, vec(state.wind[0]))):
        put(
            state.wind[lag],
            add_scaled(vec(state.wind[lag]), sub(goal, vec(state.wind[lag])), TICK / _WIND_LAG),
        )
    state.settled_time, state.g_peak = time, 0.0
    water.feel_sea(run.water, model.mass, rigid_body.read_body(state), state, time, 0.5 * TICK, run.work)
    _move(model.mass, _Parts(run, state), state, clock)

    time = kit.tick_end(clock)
    if run.stage.wet:
        state.landed_at = min(state.landed_at, time)
        if not state.wet:
            kit.emit(clock, _ENTRY, time)
    state.wet = run.stage.wet
    if run.stage.g_load < 0.5 * state.slam:
        if state.slam > _SLAM and state.slam_deadrise < _FLAT:
            kit.emit(clock, _FLAT_SLAM, time)
        state.slam = 0.0
    if state.hanging and time >= state.landed_at + model.settings.cut_delay:
        state.hanging = False
        kit.emit(clock, _CUT, time)


@law
def _observe(run: _Running, state: State, time: float, row: motion.Row, extra: Row) -> None:
    model, settings, body = run.plain, run.plain.settings, rigid_body.read_body(state)
    omega = rigid_body.angular_velocity(model.mass, body)
    water.feel_sea(run.water, model.mass, body, state, time, 0.0, run.work)
    found = _forces(run, state, body, omega, time)
    riser, _, stretched = _riser(run, state, body, omega, time)
    pull, pull_torque = kit.pull_loads(model.pull, model.mass, body, omega)
    weight, turning = settings.mass * settings.gravity, cross(found.cb_arm, found.pressure)
    forces = motion.Forces(
        found.volume,
        found.cb_arm,
        weight,
        found.pressure[2],
        found.drag,
        pull,
        turning,
        found.drag_torque,
        pull_torque,
    )
    motion.report(model, state, body, omega, forces, Loads(found.force, found.torque, 0.0), row)
    row.wave_z = water.surface_height(run.water.seas, body.position, time)
    row.g_peak = max(state.g_peak, row.g_load)
    row.energy += found.energy + water.stored_energy(run.water.memory, state) + stretched
    if state.hanging:
        chutes, speed = run.parachute, vec(state.canopy_velocity)
        row.energy += (
            0.5 * chutes.moving_mass * dot(speed, speed) + chutes.mass * settings.gravity * state.canopy[2]
        )

    others = add(add(found.pressure, found.drag), add(found.wind, add(pull, riser)))
    put(extra.water_force, sub(add(found.force, (0.0, 0.0, weight)), others))
    put(extra.wind_force, found.wind)
    extra.added_mass, extra.entry_speed = found.added_mass, found.sinking
    extra.hanging, extra.riser_force = state.hanging, norm(riser)
    put(extra.riser, add(body.position, apply(body.rotation, run.parachute.arm)))
    put(extra.canopy, vec(state.canopy))


_STEPS = kit.Steps(motion.Row, _step, _observe, extra_row=Row)
CHANNELS = _STEPS.extra_channels


def run(model: Model, state: State, clock: Clock, rows: Array, extra: Array) -> None:
    plain, settings, hull = model.plain, model.plain.settings, wet_hull_of(model.hull)
    density = settings.water_density if model.real else 0.0
    fluids = water.Fluids(*map(float, (density, settings.gravity, settings.water_drag, settings.air_density)))
    afloat = hull.water(fluids, plain.mass, layers_of(state))
    with hull.working() as work:
        running = _Running(
            plain,
            model.real,
            afloat,
            model.parachute,
            model.wind,
            model.pace,
            _MOST_SPIN if model.sea.steepness > 1 else math.inf,
            work,
            kit.new_record(_Stage),
        )
        _STEPS.run(running, state, clock, rows, extra)
