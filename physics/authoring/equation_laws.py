"""The kernel for scenes that give their rates of change."""

from typing import NamedTuple

from kinelab.physics.authoring.adaptive import Hooks, Memory, call_user, clear_results, make_kernel
from kinelab.physics.core.compiler import Array, law


class Model(NamedTuple):
    hooks: Hooks


@law
def _evaluate(model: Model, memory: Memory) -> float:
    clear_results(model.hooks, memory)
    call_user(model.hooks, model.hooks.rates, memory)
    return 0.0


@law
def _constrain(model: Model, memory: Memory, dt: float) -> bool:
    return False


@law
def _report(model: Model, memory: Memory, extra: Array) -> None:
    pass


KERNEL = make_kernel(_evaluate, _constrain, _report)
