"""A scene's pinned runs, which the physics thread simulates beside the present one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from kinelab.app.frames.run import Run
from kinelab.app.live.faults import Faults, as_exception
from kinelab.app.live.stepping import HISTORY_CAP, step_for_a_slice
from kinelab.app.plotting.compared import PinnedRun, is_same_run
from kinelab.physics import InputError, KinelabError, Scenario, Simulation
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.study import MOST_PINS, PIN_COLOURS, Pin, Study


@dataclass
class _Held:
    pin: Pin
    sim: Simulation
    run: Run
    failed: bool = False


def _holding(pin: Pin, sim: Simulation | None = None) -> _Held:
    sim = sim or Simulation(pin.scenario, history_cap=HISTORY_CAP)
    return _Held(pin, sim, Run.of(sim))


class Pins:
    """Each is known by its colour."""

    def __init__(self, pins: Iterable[Pin] = ()) -> None:
        self._held: list[_Held] = []
        for number, pin in enumerate(pins, start=1):
            try:
                self._held.append(_holding(pin))
            except InputError as error:
                raise InputError(f"pin {number}: {error}") from None

    @property
    def kept(self) -> tuple[Pin, ...]:
        return tuple(held.pin for held in self._held)

    @property
    def runs(self) -> tuple[PinnedRun, ...]:
        return tuple(PinnedRun(held.pin, held.run) for held in self._held)

    def like(self, scenario: Scenario) -> Pin | None:
        return next((pin for pin in self.kept if is_same_run(pin.scenario, scenario)), None)

    def add(self, sim: Simulation) -> None:
        scenario = replace(sim.scenario, time=None, view={}, study=Study())
        self._held.append(_holding(Pin(scenario, self._free_colour()), sim.copy()))

    def bring_back(self, pin: Pin) -> Pin:
        """In its own colour, unless that has been taken meanwhile."""
        pin = replace(pin, colour=self._free_colour(pin.colour))
        self._held.append(_holding(pin))
        return pin

    def remove(self, colour: str) -> Pin | None:
        gone = next((pin for pin in self.kept if pin.colour == colour), None)
        self._held = [held for held in self._held if held.pin is not gone]
        return gone

    def rename(self, colour: str, name: str) -> None:
        for held in self._held:
            if held.pin.colour == colour:
                held.pin = replace(held.pin, name=name)

    def keep_up(self, tick: int, errors: Faults) -> bool:
        """Steps one of them on toward a tick, a second at a time. True if there may be more to do."""
        held = next((h for h in self._held if not h.failed and h.run.recording.ticks <= tick), None)
        if held:
            try:
                step_for_a_slice(held.sim, tick + TICKS_PER_SECOND - held.sim.tick)
            except BaseException as error:
                held.failed = True
                known = isinstance(error, KinelabError)
                errors.put(KinelabError(f"The pinned run stops: {error}") if known else as_exception(error))
            held.run = Run.of(held.sim)
        return held is not None

    def _free_colour(self, *wanted: str) -> str:
        if len(self._held) >= MOST_PINS:
            raise InputError(f"{MOST_PINS} runs are pinned already; remove one on the Plots page first")
        taken = {pin.colour for pin in self.kept}
        return next(colour for colour in (*wanted, *PIN_COLOURS) if colour not in taken)
