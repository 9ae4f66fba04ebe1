"""Makes a Scene of a class that extends Equations or RigidBody."""

import inspect
import warnings
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kinelab.physics.authoring import adaptive, body_laws, equation_laws
from kinelab.physics.authoring.adaptive import Hooks, Memory, Progress, TooFast
from kinelab.physics.authoring.bases import Equations, RigidBody
from kinelab.physics.authoring.declarations import check_class, class_mistake, outcomes_of, params_of
from kinelab.physics.authoring.layout import Layout
from kinelab.physics.authoring.loops import EndlessLoop
from kinelab.physics.authoring.methods import Flattener, compiled_hook
from kinelab.physics.authoring.mistakes import blaming, slowness_note
from kinelab.physics.authoring.program import Program
from kinelab.physics.authoring.vehicle import BodyLaws, Vehicle
from kinelab.physics.core.callbacks import address_of
from kinelab.physics.core.clock import Clock, Stopped
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.contact import Grip
from kinelab.physics.core.records import new_record, new_records
from kinelab.physics.errors import SceneError
from kinelab.physics.spec.body import point_channels
from kinelab.physics.spec.channels import Channel, Events
from kinelab.physics.spec.params import Values
from kinelab.physics.spec.scene import Change, Readout, Scene


class Model(NamedTuple):
    values: Values
    laws: BodyLaws | None


class ClassScene:
    """It runs as plain Python until `compile` succeeds."""

    def __init__(self, program: Program, author: type) -> None:
        check_class(program, author)
        self.program, self.author = program, author
        self.layout = layout = Layout(author, params_of(author))
        self.channels = layout.channels
        self._base: Any = RigidBody if layout.is_body else Equations
        self._main = "forces" if layout.is_body else "rates"
        flat = {
            hook: Flattener(program, author, layout, hook).flattened(getattr(author, hook))
            for hook in ("start", self._main, "update")
        }
        self._updates = inspect.getattr_static(author, "update") is not self._base.update
        self._flat = [flat[self._main], flat["update"]] if self._updates else [flat[self._main]]
        self._dispatchers: list[Any] = []
        results = len(layout.channels.declared) - layout.state_count
        self._hooks = Hooks(False, 0, 0, layout.state_count, results, len(layout.events))
        self._vehicle = lru_cache(maxsize=8)(self._new_vehicle)

    def scene(self, name: str) -> Scene:
        events = Events()
        for event, field in self.layout.events.items():
            events.add(event, field.help)
        summary = inspect.cleandoc(self.author.__doc__ or self.program.modules[0].__doc__ or name)
        return Scene(
            name=name,
            summary=" ".join(summary.partition("\n\n")[0].split()).removesuffix("."),
            params=self.layout.params,
            build=self._build,
            start=self._start,
            adapt=self._adapt,
            motion=self,
            events=events,
            outcomes=outcomes_of(self.author, self.own_channels(), list(self.layout.events)),
            readouts=self._readouts,
            extra_channels=lambda values: (
                point_channels(len(self.vehicle(values).points)) if self.layout.is_body else ()
            ),
            substep_cost=self._substep_cost,
        )

    def own_channels(self) -> list[Channel]:
        """Those that a plot or a table should offer first."""
        fields = self.layout.states | self.layout.results
        own = [
            c for name, field in fields.items() if not hasattr(self._base, name) for c in field.channels(name)
        ]
        usual = [
            c for c in self.channels.declared if c.name in ("z", "speed", "tilt") and self.layout.is_body
        ]
        return usual + own

    def vehicle(self, values: Values) -> Vehicle:
        return self._vehicle(tuple(values.items()))

    def compile(self) -> str:
        """Gives a note for the user if the code has to stay plain Python."""
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                self._dispatchers = [compiled_hook(function, self.layout) for function in self._flat]
        except Exception as error:  # numba's refusals are of many kinds
            return slowness_note(self.program, error)
        rates, update, *_ = (*map(address_of, self._dispatchers), 0)
        self._hooks = self._hooks._replace(compiled=True, rates=rates, update=update)
        return ""

    def run(self, model: Model, memory: Memory, clock: Clock, rows: Array, extra: Array) -> None:
        hooks = self._hooks
        if not hooks.compiled:
            rates, update = self._plain_hooks(memory)
            hooks = hooks._replace(rates=id(rates), update=id(update) if self._updates else 0)
        with blaming(self.program):
            try:
                if model.laws is None:
                    equation_laws.KERNEL(equation_laws.Model(hooks), memory, clock, rows, extra)
                else:
                    body_laws.KERNEL(body_laws.Model(hooks, model.laws), memory, clock, rows, extra)
            except (Stopped, EndlessLoop):
                raise
            except Exception as error:
                if hooks.compiled or isinstance(error, TooFast):
                    self._find_line(memory, error)
                raise

    def _plain_hooks(self, memory: Memory) -> tuple[Callable[[], None], Callable[[], None]]:
        me, rate = self.layout.self_on(memory.values), self.layout.rate_on(memory.rate)
        main = getattr(me, self._main)
        return lambda: main(rate), me.update

    def _find_line(self, memory: Memory, error: Exception) -> None:
        """Machine code keeps no lines, so the call that failed is made again in plain Python."""
        rates, update = self._plain_hooks(memory)
        strains = np.nan_to_num(memory.work[adaptive.K5], nan=np.inf)
        if isinstance(error, TooFast) and not np.isfinite(memory.values[: 1 + len(strains)]).all():
            memory.values[1 : 1 + len(strains)] = memory.work[adaptive.BEGAN]
        with np.errstate(all="raise", under="ignore"):
            (update if memory.progress.updating else rates)()
        if isinstance(error, TooFast):
            worst = self.channels.declared[int(strains.argmax())].name
            code = getattr(self.author, self._main).__code__
            cause = (
                f"after {memory.values[0]:.3g} s, {worst} changes too quickly to follow, or is no longer a "
                "number; check its equation, or use gentler values"
            )
            if code.co_filename in self.program.trees:
                raise SceneError(cause, Path(code.co_filename), code.co_firstlineno)
            raise class_mistake(self.program, self.author, cause)

    def _new_vehicle(self, items: tuple[tuple[str, Any], ...]) -> Vehicle:
        with blaming(self.program):
            vehicle = self.layout.self_on(self.layout.new_values(dict(items))).vehicle()
        if not isinstance(vehicle, Vehicle):
            raise class_mistake(self.program, self.author, "vehicle must return a Vehicle", "vehicle")
        return vehicle

    def _build(self, values: Values) -> Model:
        return Model(values, self.vehicle(values).laws() if self.layout.is_body else None)

    def _start(self, model: Model) -> Memory:
        layout, count = self.layout, self.layout.state_count
        values = layout.new_values(model.values)
        me = layout.self_on(values)
        if layout.is_body:
            me.rotation = np.eye(3)
        with blaming(self.program):
            me.start()
        if not np.isfinite(values[: 1 + count]).all():
            raise class_mistake(self.program, self.author, "start leaves a state that is no number", "start")
        if layout.is_body and not (
            np.allclose(me.rotation @ me.rotation.T, np.eye(3), atol=1e-5) and np.linalg.det(me.rotation) > 0
        ):
            raise class_mistake(
                self.program, self.author, "self.rotation is no rotation; use attitude()", "start"
            )
        work, were_true = np.zeros((adaptive.WORK_ROWS, count)), np.zeros(len(layout.events), bool)
        grips = new_records(Grip, len(model.laws.gear.points) if model.laws else 0)
        return Memory(values, np.zeros(count), work, were_true, new_record(Progress), grips)

    def _adapt(self, change: Change[Model], memory: Memory) -> None:
        before, after = change.before.laws, change.after.laws
        if before and after:
            memory.grips["friction"] *= min(after.mass.total / before.mass.total, 1.0)
        self.layout.write_params(memory.values, change.after.values)
        memory.progress.fresh = False

    def _readouts(self, values: Values, model: Model, now: Mapping[str, float]) -> list[Readout]:
        return [
            Readout(
                channel.name.replace("_", " ").capitalize() if channel.name.islower() else channel.name,
                now[channel.name],
                channel.unit,
                channel.help,
            )
            for channel in self.own_channels()[:12]
        ]

    def _substep_cost(self, model: Model) -> float:
        """A loop may cost anything."""
        loops = any(b"for " in source or b"while " in source for source in self.program.sources.values())
        laws = 2 + len(model.laws.gear.points) + len(model.laws.hull.leaves) ** 0.5 if model.laws else 0.2
        return float(laws + 20 * loops)
