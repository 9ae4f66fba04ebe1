"""Reads the keys that a user's class gives to its parameters, as `keys = {"lean": "AD"}`."""

import string
from collections.abc import Mapping, Sequence

from kinelab.app.views.view import Control
from kinelab.app.wording.labels import label_for
from kinelab.physics.errors import InputError
from kinelab.physics.spec.params import Flag, Number, Params, Vector

WINDOWS_OWN = "CFHPR"
_STICKS = {("a", "d"): "leftx", ("s", "w"): "-lefty", ("", "w"): "righttrigger", ("", "s"): "lefttrigger"}


def controls_from(keys: object, params: Params[object]) -> tuple[Control, ...]:
    if not isinstance(keys, Mapping):
        raise InputError('write keys as {"throttle": "W", "lean": "AD"}')
    controls = []
    for name, given in keys.items():
        param = params[str(name)]
        if not isinstance(param, Number | Flag) or isinstance(param, Vector) or not param.live:
            raise InputError(f"keys cannot drive {name}; it must be a live number, integer or flag")
        letters = [str(key).upper() for key in given] if isinstance(given, Sequence) else []
        most = 1 if isinstance(param, Flag) else 2
        if not 1 <= len(letters) <= most or not set(letters) <= set(string.ascii_uppercase):
            pair = ', or two for down and up, as "AD"' * (most == 2)
            raise InputError(f'{name} needs one letter, as "W"{pair}')
        if taken := sorted(set(letters) & set(WINDOWS_OWN)):
            raise InputError(
                f"the window uses {taken[0]}; choose a letter other than {', '.join(WINDOWS_OWN)}"
            )
        low, high = ["", *(letter.lower() for letter in letters)][-2:]
        controls.append(Control(param.name, label_for(param.name), (low, high), _STICKS.get((low, high), "")))
    return tuple(controls)
