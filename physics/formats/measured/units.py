"""The units that measured data comes in, and how a heading names them."""

import math
import re

_FOOT, _POUND, _G = 0.3048, 0.45359237, 9.80665  # by definition
# For each kind of quantity, the size of each unit in the first.
_KINDS: dict[str, dict[str, float]] = {
    "time": {"s": 1, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9, "min": 60, "h": 3600, "days": 86400},
    "length": {"m": 1, "mm": 1e-3, "cm": 1e-2, "km": 1e3, "in": _FOOT / 12, "ft": _FOOT},
    "speed": {
        "m/s": 1, "mm/s": 1e-3, "cm/s": 1e-2, "km/h": 1 / 3.6, "kt": 1852 / 3600, "mph": 0.44704,
        "ft/s": _FOOT, "ft/min": _FOOT / 60,
    },
    "acceleration": {"m/s²": 1, "g": _G, "ft/s²": _FOOT},
    "angle": {"°": 1, "rad": 180 / math.pi},
    "turn": {"°/s": 1, "rad/s": 180 / math.pi, "rpm": 6},
    "force": {"N": 1, "kN": 1e3, "lbf": _POUND * _G},
    "torque": {"N·m": 1, "kN·m": 1e3, "lbf·ft": _POUND * _G * _FOOT},
    "mass": {"kg": 1, "lb": _POUND},
    "volume": {"m³": 1, "L": 1e-3, "ft³": _FOOT**3},
    "energy": {"J": 1, "kJ": 1e3},
}  # fmt: skip
TIME_UNITS = _KINDS["time"]
_OTHER_SPELLINGS = {
    "s": "sec secs second seconds", "ms": "msec millis millisecond milliseconds",
    "µs": "us μs usec micros microseconds", "ns": "nanos nanoseconds", "min": "mins minute minutes",
    "h": "hr hour hours", "m": "metre metres meter meters", "in": "inch inches", "ft": "foot feet",
    "m/s": "mps", "km/h": "kph kmh", "kt": "kts knots", "m/s²": "m/s2 m/s^2 m/s/s", "ft/s²": "ft/s2 ft/s^2",
    "°": "deg degree degrees º", "rad": "radians", "°/s": "deg/s dps", "N·m": "n.m n*m", "m³": "m3 m^3",
}  # fmt: skip
_SPELLINGS = {unit.lower(): unit for units in _KINDS.values() for unit in units}
_SPELLINGS |= {other: unit for unit, others in _OTHER_SPELLINGS.items() for other in others.split()}
_BRACKETED = re.compile(r"(.*?)\s*[(\[]([^()\[\]]{1,16})[)\]]")
_AFTER = re.compile(r"(.+?)(?: in |\s*[/,]\s*|[ _])(\S{1,12})")


def is_unit(text: str) -> bool:
    return text.lower() in _SPELLINGS


def usual_spelling(unit: str) -> str:
    unit = unit.strip(" []()")
    return unit if unit in ("kn", "mN", "Nm") else _SPELLINGS.get(unit.lower(), unit)  # not kN, nor nm


def split_heading(heading: str) -> tuple[str, str]:
    """The name and the unit in "Heave (mm)", "z [m]", "t/ms" or "time_ms"."""
    heading = " ".join(heading.split())  # the patterns are slow over a long run of spaces
    if found := _BRACKETED.fullmatch(heading):
        return found[1], usual_spelling(found[2])
    if found := re.fullmatch(r"(?i)(time|t)(ms|us|ns|secs?|seconds)", heading):
        return found[1], usual_spelling(found[2])
    # "z_min" is more likely the least z, and "flow_in" an inflow.
    if (found := _AFTER.fullmatch(heading)) and is_unit(found[2]) and not heading.endswith(("_min", "_in")):
        return found[1], usual_spelling(found[2])
    return heading, ""


def sizes_in(unit: str) -> dict[str, float]:
    """The units that measure the same, each as a number of this one."""
    kind = next((units for units in _KINDS.values() if unit in units), {unit: 1.0})
    return {name: size / kind[unit] for name, size in kind.items()}
