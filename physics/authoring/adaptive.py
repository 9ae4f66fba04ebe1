"""Integrates a user's equations across a tick, in substeps as short as their error needs.

The method is Kutta's 3/8 rule. With the rates at a substep's end, which the next one starts from, it gives
a third-order result too, and the gap between the two estimates the error (Hairer, Nørsett and Wanner, Solving
Ordinary Differential Equations I, section II.4). Unlike the classic rule's estimate, it also sees a force
that varies quickly with time alone. A substep is the tick halved some number of times.

The user's code is called by its address, so these kernels are compiled once for all scenes.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from kinelab.physics.core.callbacks import call_compiled, call_python
from kinelab.physics.core.clock import TICK, Clock, count_substep, emit
from kinelab.physics.core.compiler import Array, law, shared_law
from kinelab.physics.core.records import Record
from kinelab.physics.spec.ticks import tick_loop

_RELATIVE, _ABSOLUTE = (
    1e-6,
    1e-10,
)  # error allowed in a substep: of the state's largest size so far; or in all
_MOST_HALVINGS = 32
_WHOLE = 1 << _MOST_HALVINGS  # a tick, in the shortest substeps
_MOST_TRIES = 1 << 17  # in one tick
BEGAN, K1, K2, K3, K4, K5, PEAK = range(7)  # the rows of Memory.work
WORK_ROWS = PEAK + 1


class TooFast(ArithmeticError):
    """No substep is short enough."""


class Hooks(NamedTuple):
    """The user's functions, and the parts of `Memory.values`: time, states, channels, events, parameters."""

    compiled: bool  # whether these two are machine code's addresses, or Python functions' ids
    rates: int
    update: int  # 0 for none
    states: int
    channels: int
    events: int


class Progress(Record):
    halvings: int
    fresh: bool  # whether the channels and the row K1 belong to the present state and parameters
    updating: bool
    pace: float  # substeps a second that the laws ask for


class Memory(NamedTuple):
    values: Array  # the user's `self`
    rate: Array  # the user's `rate`
    work: Array
    were_true: Array  # each event's condition, as it last stood
    progress: Progress
    grips: Array  # for a body's points


@law
def call_user(hooks: Hooks, address: int, memory: Memory) -> None:
    if hooks.compiled:
        call_compiled(address, memory.values, memory.rate)
    else:
        call_python(address)


@law
def clear_results(hooks: Hooks, memory: Memory) -> None:
    for i in range(hooks.states):
        memory.rate[i] = 0.0
    for i in range(hooks.channels + hooks.events):
        memory.values[1 + hooks.states + i] = 0.0


@law
def _log_events(hooks: Hooks, memory: Memory, clock: Clock, ending: bool) -> None:
    for kind in range(hooks.events):
        is_true = memory.values[1 + hooks.states + hooks.channels + kind] != 0.0
        if is_true and not memory.were_true[kind]:
            emit(clock, kind, memory.values[0])
        if is_true or ending:
            memory.were_true[kind] = is_true


def make_kernel(
    evaluate: Callable[[Any, Memory], float],
    constrain: Callable[[Any, Memory, float], bool],
    report: Callable[[Any, Memory, Array], None],
) -> Any:
    """For a model that has `hooks`.

    `evaluate` fills the rates and channels for the state in `values`, and gives a pace. `constrain` may
    change the state after a substep, and says whether it did. `report` fills the extra channels.
    """

    @shared_law
    def refresh(model: Any, memory: Memory) -> None:
        memory.progress.pace = evaluate(model, memory)
        for i in range(model.hooks.states):
            memory.work[K1, i] = memory.rate[i]
        memory.progress.fresh = True

    @law
    def attempt(model: Any, memory: Memory, start: float, end: float, dt: float) -> float:
        """Leaves the state at the substep's end. Gives its strain, which is too much over 1."""
        values, rate, work, count = memory.values, memory.rate, memory.work, model.hooks.states
        values[0] = start + dt / 3.0
        for i in range(count):
            work[BEGAN, i] = values[1 + i]
            values[1 + i] += dt / 3.0 * work[K1, i]
        pace = max(memory.progress.pace, evaluate(model, memory))
        values[0] = start + 2.0 * dt / 3.0
        for i in range(count):
            work[K2, i] = rate[i]
            values[1 + i] = work[BEGAN, i] + dt * (rate[i] - work[K1, i] * (1.0 / 3.0))
        pace = max(pace, evaluate(model, memory))
        values[0] = end
        for i in range(count):
            work[K3, i] = rate[i]
            values[1 + i] = work[BEGAN, i] + dt * (work[K1, i] - work[K2, i] + rate[i])
        pace = max(pace, evaluate(model, memory))
        for i in range(count):
            work[K4, i] = rate[i]
            values[1 + i] = work[BEGAN, i] + dt / 8.0 * (
                work[K1, i] + 3.0 * (work[K2, i] + work[K3, i]) + rate[i]
            )
        memory.progress.pace = evaluate(model, memory)
        # Halving a substep divides its error by 16, so the pace is raised to match.
        strain = (max(pace, memory.progress.pace) * dt) ** 4
        for i in range(count):
            gap = 3.0 * (work[K2, i] - work[K3, i] - work[K4, i]) + 4.0 * rate[i] - work[K1, i]
            allowed = _RELATIVE * max(work[PEAK, i], abs(values[1 + i])) + _ABSOLUTE
            work[K5, i] = abs(gap) * (dt / 24.0) / allowed
            strain = strain if work[K5, i] <= strain else (work[K5, i] if work[K5, i] < 1e300 else 1e300)
        return strain

    @law
    def step(model: Any, memory: Memory, clock: Clock) -> None:
        hooks, values, work, progress = model.hooks, memory.values, memory.work, memory.progress
        done = tries = 0
        while done < _WHOLE:
            span = _WHOLE >> progress.halvings
            start, dt = values[0], span * (TICK / _WHOLE)
            end = (clock.tick - 1 + (done + span) * (1.0 / _WHOLE)) * TICK
            strain = attempt(model, memory, start, end, dt)
            tries += 1
            if tries > 1:
                count_substep(clock)
            if tries > _MOST_TRIES or (strain > 1.0 and progress.halvings == _MOST_HALVINGS):
                for i in range(hooks.states):  # where the trouble begins, for the search for its line
                    values[1 + i] = work[BEGAN, i] + dt * work[K1, i]
                raise TooFast
            if strain > 1.0:
                values[0], progress.pace = start, 0.0
                for i in range(hooks.states):
                    values[1 + i] = work[BEGAN, i]
                progress.halvings += 1
                continue
            done += span
            for i in range(hooks.states):
                work[K1, i], work[PEAK, i] = memory.rate[i], max(work[PEAK, i], abs(values[1 + i]))
            if constrain(model, memory, dt):
                refresh(model, memory)
            _log_events(hooks, memory, clock, hooks.update == 0)
            if strain < 1.0 / 32.0 and progress.halvings > 0 and done & span == 0:
                progress.halvings -= 1
        if hooks.update != 0:
            progress.updating = True
            call_user(hooks, hooks.update, memory)
            progress.updating = False
            _log_events(hooks, memory, clock, True)
            refresh(model, memory)

    @law
    def observe(model: Any, memory: Memory, time: float, row: Array, extra: Array) -> None:
        if not memory.progress.fresh:
            refresh(model, memory)
        for i in range(len(row)):
            row[i] = memory.values[1 + i]
        report(model, memory, extra)

    return tick_loop(step, observe, name=evaluate.__module__)
