"""The values of C++ expressions. One that cannot be worked out is carried along as its Unevaluated error."""

import math
import operator
import re
from collections.abc import Callable
from typing import Any

from kinelab.physics.formats.orbiter.vessel import POINT_FIELDS, Unevaluated, together

VECTOR_FIELDS = ("x", "y", "z")
MOST_ITEMS = 100_000
NOT_GIVEN = "__not_given"  # a call of this stands for an argument that a macro was not given
OPERATOR_NAMES = {"+": "__plus", "-": "__minus", "*": "__times", "/": "__over"}


class Vec(dict[str, Any]):
    """A VECTOR3."""


class Row(dict[str, Any]):
    """A TOUCHDOWNVTX."""

    lines: tuple[int, ...] = ()  # that made it, the one that placed it first


class Items(list[Any]):
    """An array or a braced list. An entry that was never given is None."""

    kind = ""  # of its entries: "row", "vec", "int", "double" or ""
    name = ""
    lines: tuple[int, ...] = ()  # that a braced list spans
    blank = False  # it had no initialiser, so an entry that was never given is unknown rather than 0


class Alias:
    """A reference or a pointer to one variable, field or entry."""

    def __init__(self, holder: Any, key: Any) -> None:
        self.holder, self.key = holder, key

    def __deepcopy__(self, memo: object) -> Any:
        return Unevaluated("it is reached through a pointer that was kept", remedy="use the variable itself")


class Unset(Unevaluated):
    """A field of a point that nothing has filled."""


def _divide(a: float, b: float) -> float:
    return int(a / b) if isinstance(a, int) and isinstance(b, int) else a / b


_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": _divide,
    "%": lambda a, b: int(math.fmod(a, b)), "<": operator.lt, ">": operator.gt, "<=": operator.le,
    ">=": operator.ge, "==": operator.eq, "!=": operator.ne, "&": operator.and_, "|": operator.or_,
    "<<": lambda a, b: a << min(b, 64), ">>": operator.rshift, "^": operator.xor,
    "&&": lambda a, b: bool(a and b), "||": lambda a, b: bool(a or b),
}  # fmt: skip
_MATH = "sqrt sin cos tan asin acos atan atan2 exp log log10 pow fabs floor ceil hypot fmod"
FUNCTIONS: dict[str, Callable[..., Any]] = {name: getattr(math, name) for name in _MATH.split()}
FUNCTIONS |= {f"{name}f": function for name, function in FUNCTIONS.items()}
FUNCTIONS |= {"abs": abs, "min": min, "max": max, "double": float, "float": float, "int": int}
SIZES = {"row": 56, "vec": 24, "double": 8, "int": 4}  # bytes


def _cross(a: list[float], b: list[float]) -> list[float]:
    return [a[n - 2] * b[n - 1] - a[n - 1] * b[n - 2] for n in range(3)]


VECTOR_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "length": lambda a: math.hypot(*a),
    "dist": math.dist,
    "dotp": lambda a, b: sum(map(operator.mul, a, b)),
    "crossp": _cross,
    "unit": lambda a: [part / math.hypot(*a) for part in a],
}


def of_vectors(name: str, given: list[Any], what: str, line: int) -> Any:
    parts = [part for vector in given for part in (vector.values() if isinstance(vector, Vec) else [vector])]
    if failures := [part for part in parts if isinstance(part, Unevaluated)]:
        return together(failures)
    try:
        result = VECTOR_FUNCTIONS[name](*([vector[axis] for axis in VECTOR_FIELDS] for vector in given))
    except (ArithmeticError, TypeError, KeyError):
        return stuck(what, line)
    return Vec(zip(VECTOR_FIELDS, result, strict=True)) if isinstance(result, list) else result


def size_of(value: Any) -> int | None:
    if isinstance(value, Items):
        inner = (
            SIZES.get(value.kind, 8) if not value or not isinstance(value[0], Items) else size_of(value[0])
        )
        return inner and inner * len(value)
    return 56 if isinstance(value, Row) else 24 if isinstance(value, Vec) else 4 if type(value) is int else 8


def entry(items: Items, index: int, line: int) -> Any:
    """Brings an entry of an array into being, if it was never given."""
    items += [None] * (index + 1 - len(items))
    if items[index] is None and items.blank and items.kind == "row":
        unset = Unset(f"{items.name}[{index}] is not filled here", line, remedy="open the file that fills it")
        items[index] = Row(dict.fromkeys(POINT_FIELDS, unset), pos=Vec(dict.fromkeys(VECTOR_FIELDS, unset)))
    elif items[index] is None and items.blank:
        unknown = stuck(f"{items.name}[{index}]", line)
        items[index] = Vec(dict.fromkeys(VECTOR_FIELDS, unknown)) if items.kind == "vec" else unknown
    elif items[index] is None:
        items[index] = converted(Items(), items.kind or "int", line)
    return items[index]


def onward(items: Items, start: Any, what: str, line: int) -> Any:
    """A pointer into an array of structures, which it shares with the array."""
    if not isinstance(start, int) or not 0 <= start <= len(items) or items.kind not in ("row", "vec"):
        failure = start if isinstance(start, Unevaluated) else stuck(what, line)
        if items.kind == "row":  # there is no following what is done through it
            spoiled(items, failure)
        return failure
    if not start:
        return items
    rest = Items(entry(items, index, line) for index in range(start, len(items)))
    rest.kind, rest.name = items.kind, items.name
    return rest


def stuck(what: str, line: int) -> Unevaluated:
    return Unevaluated(
        f"{' '.join(what.split())[:60]} cannot be evaluated", line, remedy="write its value there"
    )


def not_given(function: str, parameter: str, line: int) -> Unevaluated:
    return Unevaluated(
        f"the call of {function} gives no value for its argument {parameter}", line, remedy="add it"
    )


def spoiled(value: Any, failure: Unevaluated) -> Any:
    """A value that cannot be trusted. Arrays and structures change in place, for what points to them."""
    if isinstance(value, Items):
        value[:] = [spoiled(item, failure) for item in value] or [failure]
    elif isinstance(value, Vec | Row):
        value.update({key: spoiled(item, failure) for key, item in value.items()})
    elif isinstance(value, Alias):
        value.holder[value.key] = spoiled(value.holder[value.key], failure)
    else:
        return failure
    return value


def number(text: str, line: int) -> float | Unevaluated:
    text = text.replace("'", "").lower()
    try:
        if whole := re.fullmatch(r"([-+]?)(0x[\da-f]+|0b[01]+|\d+)[ul]*", text):
            return int(whole[1] + re.sub(r"^0(?=\d)", "0o", whole[2]), 0)
        return float(text.rstrip("fl"))
    except ValueError:
        return stuck(text, line)


def compute(function: Callable[..., Any], values: list[Any], what: str, line: int) -> Any:
    """A function of numbers, or of vectors part by part."""
    if any(isinstance(value, Vec) for value in values):
        return Vec(
            {
                a: compute(function, [v[a] if isinstance(v, Vec) else v for v in values], what, line)
                for a in VECTOR_FIELDS
            }
        )
    if failures := [value for value in values if isinstance(value, Unevaluated)]:
        return together(failures)
    try:
        result = function(*values) if all(isinstance(value, int | float) for value in values) else None
        return (
            result
            if result is not None and abs(result) < (2**64 if isinstance(result, int) else math.inf)
            else stuck(what, line)
        )
    except (ArithmeticError, ValueError, TypeError):
        return stuck(what, line)


def binary(symbol: str, left: Any, right: Any, what: str, line: int) -> Any:
    if isinstance(left, Items) and symbol in "+-":
        return onward(left, right if symbol == "+" else None, what, line)
    if symbol in ("==", "!=") and all(isinstance(side, str | int | Items) for side in (left, right)):
        return _OPERATORS[symbol](left, right)
    return (
        compute(_OPERATORS[symbol], [left, right], what, line) if symbol in _OPERATORS else stuck(what, line)
    )


def by_operator(name: str, given: list[Any], what: str, line: int) -> Any:
    """An operator that is called by its name, where a braced list is a vector."""
    symbol = next(symbol for symbol, known in OPERATOR_NAMES.items() if known == name)
    sides = [converted(side, "vec", line) for side in given]
    if len(sides) == 1 and symbol == "-":
        return compute(operator.neg, sides, what, line)
    return compute(_OPERATORS[symbol], sides, what, line)


def kind_of(type_text: str) -> str:
    for kind, pattern in (
        ("row", "TOUCHDOWNVTX"),
        ("vec", "VECTOR3"),
        ("double", r"\b(double|float)\b"),
        ("int", r"\b(int|long|short|unsigned|DWORD|UINT|size_t)\b"),
    ):
        if re.search(pattern, type_text):
            return kind
    return ""


def copied(value: Any) -> Any:
    """Structures are copied when they are assigned; arrays are shared, as pointers to them are."""
    if not isinstance(value, Vec | Row):
        return value
    twin = type(value)({key: copied(item) for key, item in value.items()})
    vars(twin).update(vars(value))
    return twin


def converted(value: Any, kind: str, line: int) -> Any:
    """A value as a variable of this kind holds it. Fields that a braced list leaves out are 0."""
    if kind in ("int", "double"):
        value = (value[0] if value else 0) if isinstance(value, Items) and len(value) < 2 else value
        return compute(int if kind == "int" else float, [value], "a number", line)
    if not kind or not isinstance(value, Items):
        return copied(value)
    fields = VECTOR_FIELDS if kind == "vec" else POINT_FIELDS
    named: dict[str, Any] = dict(item for item in value if isinstance(item, tuple))
    given = [item for item in value if not isinstance(item, tuple)]
    bare = given and not isinstance(given[0], Vec | Items)
    if kind == "row" and bare and (isinstance(given[0], int | float) or len(given) > len(fields)):
        given = [Items(given[:3]), *given[3:]]  # the braces round the position may be left out
    if len(given) == 1 and isinstance(given[0], (Vec if kind == "vec" else Row) | Unevaluated):
        return copied(given[0])
    if len(given) > len(fields) or named.keys() - set(fields):
        return Unevaluated(
            f"a {'vector' if kind == 'vec' else 'point'} has only {', '.join(fields)}",
            line,
            remedy="correct it",
        )
    named |= zip(fields, given, strict=False)
    parts = {f: converted(named.get(f, Items()), "vec" if f == "pos" else "double", line) for f in fields}
    if kind == "vec":
        return Vec(parts)
    row = Row(parts)
    row.lines = value.lines or (line,)
    return row


def unwrapped(value: Any, kind: str) -> Any:
    """A std::array's list may have a second pair of braces, round the array inside it."""
    if not (isinstance(value, Items) and len(value) == 1 and isinstance(value[0], Items) and value[0]):
        return value
    inner = value[0]
    rows = all(isinstance(item, Items | Row) for item in inner)
    vectors = all(isinstance(item, Items | Vec) for item in inner)
    return inner if {"row": rows, "vec": vectors}.get(kind, True) else value


def _braced(given: Items, kind: str) -> list[Any]:
    """An array of structures may list their fields in one run, with no braces round each."""
    entries: list[Any] = []
    rest = list(given)
    while rest:
        bare = isinstance(rest[0], int | float)
        count = {"vec": 3 * bare, "row": 7 if bare else 5 * isinstance(rest[0], Vec)}.get(kind)
        entries.append(Items(rest[:count]) if count else rest[0])
        del rest[: count or 1]
    return entries


def array(value: Any, kind: str, sizes: list[Any], line: int) -> Any:
    """An array with these dimensions, each None where it is left to the list. None is no initialiser."""
    blank, value = value is None, Items() if value is None else value
    if not sizes:
        return converted(value, kind, line)
    if not isinstance(value, Items):
        return value
    entries = value if sizes[1:] else _braced(value, kind)
    items = Items(array(item, kind, sizes[1:], line) for item in entries)
    items.kind, items.blank = kind, blank
    if isinstance(sizes[0], int | float):
        if not 0 <= sizes[0] <= MOST_ITEMS:
            return stuck(f"an array of {sizes[0]}", line)
        inner = len(sizes) > 1 and sizes[0] <= 32 and len(sizes) < 4
        items += (
            array(None if blank else Items(), kind, sizes[1:], line) if inner else None
            for _ in range(int(sizes[0]) - len(items))
        )
    return items
