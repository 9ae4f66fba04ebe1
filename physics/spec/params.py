"""One declaration a parameter: it gives the slider, tooltip, file key, validation and kernel field."""

import math
import numbers
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar, cast

import numpy as np

from kinelab.physics.core.records import record_type
from kinelab.physics.errors import InputError, unknown_name
from kinelab.physics.spec.units import size_in_code

Values: TypeAlias = Mapping[str, Any]
Range: TypeAlias = tuple[float, float]
Settings = TypeVar("Settings")

AXES = ("x", "y", "z")
_FLAG_WORDS = {"true": True, "on": True, "yes": True, "1": True}
_FLAG_WORDS |= {"false": False, "off": False, "no": False, "0": False}


def plain_name(name: object) -> str:
    """A name as users may type it, in any letter case and with stray spaces, reduced to its usual form."""
    return re.sub(r"[\s-]+", "_", str(name).strip().lower())


def _brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 40 else text[:37] + "..."


def read_number(name: str, value: object) -> float:
    """A number, or the text of one. NaN and infinity pass, for the caller's range check to name."""
    if isinstance(value, str):
        if "," in value:
            raise InputError(
                f"{name} = {_brief(value)} has a comma, which could mark decimals or thousands; "
                "write a number such as 9300 or 9.3"
            )
        try:
            return float(value.replace("−", "-"))
        except ValueError:
            pass
    elif isinstance(value, numbers.Real) and not isinstance(value, bool):
        try:
            return float(value)
        except OverflowError:
            return math.inf
    raise InputError(f"{name} must be a number, not {_brief(value)}")


def _spoken(unit: str) -> str:
    """After a number, "1/s" would read as a part of it."""
    return f"per {unit[2:]}" if unit.startswith("1/") else unit


def number_within(name: str, value: object, limits: Range, unit: str = "") -> float:
    number = read_number(name, value)
    if not limits[0] <= number <= limits[1]:
        allowed = f"{limits[0]:g} to {limits[1]:g} {_spoken(unit)}".rstrip()
        raise InputError(f"{name} = {number:g} is out of range; use {allowed}")
    return number


@dataclass(frozen=True)
class Param(ABC):
    name: str
    default: Any
    help: str
    _: KW_ONLY
    unit: str = ""
    live: bool = True  # False for a starting value, whose change restarts the scene
    main: bool = False  # shown first, above the folded groups
    momentary: bool = False  # an action, which a restart forgets
    hidden: bool = False  # set by a gesture or a workbench, and so given no slider
    when: tuple[str, ...] = ()  # (choice, option, ...): the options under which it has an effect
    group: str = ""
    kind: ClassVar[str]

    @abstractmethod
    def check(self, value: object) -> Any:
        """The value in its stored form, from a Python value or the text of one."""

    def field(self) -> tuple[Any, ...] | None:
        """Its field in the kernel's settings record, if it has one."""
        return None

    def to_kernel(self, value: Any) -> Any:
        return value

    def text(self, value: Any) -> str:
        return str(value)

    def allowed(self) -> str:
        return ""

    def implies(self, value: Any) -> Values:
        """The defaults of other parameters that follow from this one's value."""
        return {}

    def chooses(self, value: Any) -> Values:
        """The choices that a user makes merely by giving this value."""
        return {}

    def applies(self, values: Values) -> bool:
        return not self.when or values[self.when[0]] in self.when[1:]


@dataclass(frozen=True, kw_only=True)
class Number(Param):
    limits: Range
    slider: Range
    log: bool = False
    kind = "number"

    def check(self, value: object) -> Any:
        return number_within(self.name, value, self.limits, self.unit)

    def field(self) -> tuple[Any, ...]:
        return (self.name, "f8")

    def to_kernel(self, value: Any) -> Any:
        return value * size_in_code(self.unit)

    def text(self, value: Any) -> str:
        return f"{value:.6g}"

    def allowed(self) -> str:
        return f"{self.limits[0]:g} to {self.limits[1]:g}"


class Integer(Number):
    kind = "integer"

    def check(self, value: object) -> int:
        number = super().check(value)
        if not number.is_integer():
            raise InputError(f"{self.name} must be a whole number, not {number:g}")
        return int(number)

    def field(self) -> tuple[Any, ...]:
        return (self.name, "i8")

    def to_kernel(self, value: Any) -> Any:
        return value

    def text(self, value: Any) -> str:
        return str(value)


class Vector(Number):
    kind = "vector"

    def check(self, value: object) -> tuple[float, ...]:
        parts = value.strip().strip("[]()").split(",") if isinstance(value, str) else value
        if isinstance(parts, np.ndarray):
            parts = parts.tolist()
        if not isinstance(parts, Sequence) or len(parts) != 3:
            raise InputError(f"{self.name} must be three numbers such as 1,2,3, not {_brief(value)}")
        return tuple(
            number_within(f"{self.name}.{axis}", part, self.limits, self.unit)
            for axis, part in zip(AXES, parts, strict=True)
        )

    def field(self) -> tuple[Any, ...]:
        return (self.name, "f8", 3)

    def to_kernel(self, value: Any) -> Any:
        return [part * size_in_code(self.unit) for part in value]

    def text(self, value: Any) -> str:
        return ",".join(f"{part:.6g}" for part in value)


@dataclass(frozen=True, kw_only=True)
class Choice(Param):
    """One of several words. The kernel gets the word, or its number where they have numbers."""

    options: tuple[str, ...]
    numbers: tuple[int, ...] = ()
    kind = "choice"

    def check(self, value: object) -> str:
        if plain_name(value) not in self.options:
            raise unknown_name(self.name, str(value), self.options)
        return plain_name(value)

    def field(self) -> tuple[Any, ...]:
        return (self.name, "i8" if self.numbers else f"U{max(map(len, self.options))}")

    def to_kernel(self, value: Any) -> Any:
        return self.numbers[self.options.index(value)] if self.numbers else value

    def allowed(self) -> str:
        return ", ".join(self.options)


@dataclass(frozen=True, kw_only=True)
class Shortcut(Choice):
    """A choice that sets other parameters, and falls back to its first option once they differ."""

    sets: Mapping[str, Values]  # for each option but the first

    def field(self) -> None:  # type: ignore[override]
        return None

    def expanded(self, changes: Values, current: Values) -> dict[str, Any]:
        option = changes.get(self.name, current.get(self.name))
        wanted = self.sets.get(option, {})
        changes = {**(wanted if self.name in changes else {}), **changes}
        if any(changes.get(name, current[name]) != value for name, value in wanted.items()):
            changes[self.name] = self.options[0]
        return changes


class Flag(Param):
    kind = "flag"

    def check(self, value: object) -> bool:
        word = plain_name(value).removesuffix(".0")
        if word not in _FLAG_WORDS:
            raise InputError(f"{self.name} must be true or false, not {_brief(value)}")
        return _FLAG_WORDS[word]

    def field(self) -> tuple[Any, ...]:
        return (self.name, "?")

    def text(self, value: Any) -> str:
        return "true" if value else "false"

    def allowed(self) -> str:
        return "true, false"


class Group:
    """Parameters under one heading, with any options that they share: `class Start(Group, live=False)`.

    A scene's settings are a class that extends its groups, in the order of its panel.
    """

    def __init_subclass__(cls, title: str = "", **shared: Any) -> None:
        for name, param in list(vars(cls).items()):
            if isinstance(param, Param):
                setattr(cls, name, replace(param, group=title or cls.__name__.lstrip("_"), **shared))


class Params(Generic[Settings]):
    """The parameters that a class's attributes declare."""

    def __init__(self, settings: type[Settings]) -> None:
        self._by_name: dict[str, Param] = {}
        for owner in settings.__mro__:
            for name, param in vars(owner).items():
                if isinstance(param, Param) and getattr(settings, name) is param:
                    self._by_name[name] = replace(param, name=name)
        self.defaults: Values = {param.name: param.check(param.default) for param in self}
        self.shortcuts = {param.name: param for param in self if isinstance(param, Shortcut)}
        self.fields = {param.name: field for param in self if (field := param.field())}

    def __iter__(self) -> Iterator[Param]:
        return iter(self._by_name.values())

    def __getitem__(self, name: str) -> Param:
        try:
            return self._by_name[plain_name(name)]
        except KeyError:
            raise unknown_name("parameter", name, self._by_name) from None

    def check(self, changes: Values, current: Values) -> dict[str, Any]:
        """Changes in their stored form. `cg_offset.z` changes one component of a current vector."""
        if not isinstance(changes, Mapping):
            raise InputError(f"parameters are given as {{name: value}}, not as {_brief(changes)}")
        checked: dict[str, Any] = {}
        for key, value in changes.items():
            name, _, axis = plain_name(key).partition(".")
            param = self[name]
            if axis:
                if not isinstance(param, Vector) or axis not in AXES:
                    raise InputError(f"{key} does not exist; only a vector has parts, named .x, .y and .z")
                whole = list(checked[name] if name in checked else current[name])
                whole[AXES.index(axis)] = value
                value = whole
            elif name in checked:
                raise InputError(f"{name} is given twice, in two spellings; keep one")
            checked[name] = param.check(value)
        for shortcut in self.shortcuts.values():
            checked = shortcut.expanded(checked, current)
        return checked

    def with_choices(self, checked: Values) -> dict[str, Any]:
        """A user's changes, with any choice that they leave unsaid but plainly mean."""
        meant = (self._by_name[name].chooses(value) for name, value in checked.items())
        return {name: value for changes in (*meant, checked) for name, value in changes.items()}

    def completed(self, given: Values) -> dict[str, Any]:
        """Every parameter's checked value, with defaults for those that are not given."""
        checked, values = self.check(given, self.defaults), dict(self.defaults)
        for name, value in checked.items():
            values |= self._by_name[name].implies(value)
        return values | checked

    def require_live(self, changes: Values) -> None:
        """A starting value may shape the state, which a kernel would then overrun."""
        for name in changes:
            if not self[name].live:
                raise InputError(f"{name} is a starting value and cannot be edited; put it in [params]")

    def in_code(self, values: Values) -> dict[str, Any]:
        """The values that have fields, as a kernel sees them."""
        return {name: self._by_name[name].to_kernel(values[name]) for name in self.fields}

    def settings(self, values: Values) -> Settings:
        """The same, as a record."""
        return cast(Settings, np.array([tuple(self.in_code(values).values())], self._record_type)[0])

    @cached_property
    def _record_type(self) -> np.dtype[Any]:
        return record_type(list(self.fields.values()))
