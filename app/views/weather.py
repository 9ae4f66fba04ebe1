"""The sea and the wind at a moment, from the run's starting values and its edits."""

import math
from bisect import bisect_right
from collections import deque
from typing import NamedTuple

import numpy as np

from kinelab.app.views.models.hulls import hull_look
from kinelab.app.views.view import Moment
from kinelab.app.views.water import Water
from kinelab.physics.core.compiler import Array
from kinelab.physics.scenario import Edit, Scenario
from kinelab.physics.scenes.splashdown.sea_params import sea_of
from kinelab.physics.spec.params import Values
from kinelab.physics.water.waves import Layer, eased, waves_at

_NAMES = (
    *("water_model", "gravity", "wind", "sea", "sea_seed"),
    *("wave_height", "wave_period", "wave_direction", "wave_spread"),
)
_WIND_LAG = 1.0  # s in which the look of the sea and the sky takes up a change of wind


class _Spell(NamedTuple):
    """The weather from one edit to the next."""

    edit: Edit
    values: Values
    layers: tuple[Layer, ...]
    air: Array  # at the edit: the wind's x, y and speed, and the way that the air has come in x and y

    def air_at(self, time: float) -> Array:
        heading, speed = math.radians(self.values["wave_direction"]), self.values["wind"]
        goal = np.array([speed * math.cos(heading), speed * math.sin(heading), abs(speed)])
        since = max(time - self.edit.time, 0.0)
        kept, gap = math.exp(-since / _WIND_LAG), self.air[:3] - goal
        way = goal * since + gap * (_WIND_LAG * (1 - kept))
        return np.concatenate([goal + gap * kept, self.air[3:] + way[:2]])


# A drag adds an edit to a run at each frame, so the last few runs' spells are kept to build on.
_known: deque[tuple[Scenario, list[_Spell]]] = deque(maxlen=3)
_last: deque[tuple[Moment, Water]] = deque(maxlen=1)  # a frame asks more than once


def water_of(moment: Moment) -> Water | None:
    """None for Trick's water."""
    if moment.values["water_model"] != "real":
        return None
    for known, water in list(_last):
        if known is moment:
            return water
    _last.append((moment, water := _water(moment)))
    return water


def _water(moment: Moment) -> Water:
    spells = _spells(moment.scenario) if moment.scenario else [_first(moment.values)]
    spell = spells[bisect_right(spells, moment.time, key=lambda spell: spell.edit.time) - 1]
    air = spell.air_at(moment.time)
    heading = math.atan2(air[1], air[0]) if air[2] else math.radians(spell.values["wave_direction"])
    waves, size = waves_at(spell.layers, moment.time), hull_look(moment.values).size
    return Water(waves, moment.time, float(air[2]), heading, air[3:], moment.point(), size)


def _first(values: Values) -> _Spell:
    spell = _Spell(Edit(0, {}), values, (Layer(sea_of(values)),), np.zeros(5))
    return spell._replace(air=spell.air_at(1e3 * _WIND_LAG) * (1, 1, 1, 0, 0))


def _spells(scenario: Scenario) -> list[_Spell]:
    edits, spells = scenario.edits, []
    for other, known in list(_known):
        if other.params is scenario.params:
            if other.edits is edits:
                return known
            shared = max(min(len(edits), len(other.edits)) - 1, 0)  # the last may have been added to
            if edits[:shared] == other.edits[:shared]:
                spells = known[: shared + 1]
    spells = spells or [_first(scenario.values)]
    for edit in edits[len(spells) - 1 :]:
        last = spells[-1]
        values = {name: edit.changes.get(name, last.values[name]) for name in _NAMES}
        layers = eased(last.layers, sea_of(values), edit.time)
        spells.append(_Spell(edit, values, layers, last.air_at(edit.time)))
    _known.append((scenario, spells))
    return spells
