"""A tuned chase as one file of C++ or C#.

The templates in assets/code/ are written once, in the C# that both languages nearly share. Lines between
`#if flag`, `#else` and `#end` are kept or dropped. `$name` is a value, and `${name:m}` one that holds metres.
A law's template has its public part above a line of four dashes, and its workings below.
"""

import hashlib
import re
from collections.abc import Callable, Collection, Mapping
from importlib import resources
from typing import Any, NamedTuple

import numpy as np

from kinelab.app.views.view import Law

_SEAL = "// Exporting again replaces this file only while it is unedited. Its checksum is {}.\n"
_HELPER = re.compile(r"(?m)^    (?:const|static) \w+ (\w+)(?: = .*;|\(.*\})\n")  # on one line
_SPELLINGS: dict[str, list[tuple[str, str | Callable[[re.Match[str]], str]]]] = {
    "cpp": [
        (r"(?m)^    public ", "    "),
        (r"\bnew Vec", "Vec"),
        (r"(?m)^    const ", "    static constexpr "),
        (r"\benum ", "enum class "),
        (r"\bFlight\.", "Flight::"),
        (r"(?m)^(    Vec PositionNow\(\))", r"\1 const"),
        (r"\bMath\.(Min|Max|Abs)", lambda found: f"std::f{found[1].lower()}"),  # min is Windows's macro
        (r"\bMath\.(\w+)", lambda found: f"std::{found[1].lower()}"),
    ],
    "csharp": [(r"\bMath\.", "")],  # a game may have a Math of its own
}


class Engine(NamedTuple):
    """Both are left-handed. Kinelab's north is their forward, and its east their right."""

    language: str
    axes: str
    order: tuple[int, int, int]  # which of east, north and up its x, y and z are
    unit: str
    per_metre: float


UNREAL = Engine("cpp", "Unreal's axes and units: x forward, y right, z up, in cm.", (1, 0, 2), "cm", 100)
UNITY = Engine("csharp", "Unity's axes and units: x right, y up, z forward, in m.", (0, 2, 1), "m", 1)


def class_name(stem: str) -> str:
    """From the file's, so that a game can hold several. No engine's own begins with Kinelab."""
    words = "".join(word[0].upper() + word[1:] for word in re.findall(r"[A-Za-z0-9]+", stem))
    return "Kinelab" + (words.removeprefix("Kinelab") or "Chaser")


def source_of(law: Law, engine: Engine, name: str, title: str) -> str:
    flags = {engine.language, *law.flags}
    interface, workings = _chosen(law.template, flags).split("\n----\n")
    text = _chosen("file", flags).replace("$interface", interface).replace("$workings", workings.rstrip())
    text = _without_unused_helpers(text)
    words = {
        "name": name,
        "guard": f"{name}_Included",
        "title": " ".join(title.encode("ascii", "replace").decode().split())[:200],
        "axes": engine.axes,
        "unit": engine.unit,
        "up": "XYZ"[engine.order.index(2)],
    }
    values = {**law.values, "sky": (0, 0, 1), "tiny": 1e-12}
    text = _filled(text, words, values, engine)
    head, _, body = text.partition("\n")  # the title is the user's, and is not code
    for pattern, replacement in _SPELLINGS[engine.language]:
        body = re.sub(pattern, replacement, body)
    return _sealed(f"{head}\n{body}")


def is_ours(start: bytes) -> bool:
    """Git may have changed its line endings."""
    text = start.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    return text == _sealed(text[: text.rfind("\n", 0, -1)])


def _sealed(text: str) -> str:
    return f"{text}\n{_SEAL.format(hashlib.sha256(text.encode()).hexdigest()[:12])}"


def _chosen(template: str, flags: Collection[str]) -> str:
    text = (resources.files("kinelab.assets") / "code" / f"{template}.template").read_text("utf-8")
    lines, within = [], list[bool]()
    for line in text.splitlines(keepends=True):
        if line.startswith("#if "):
            within.append(line.split()[1] in flags)
        elif line == "#else\n":
            within[-1] = not within[-1]
        elif line == "#end\n":
            within.pop()
        elif all(within):
            lines.append(line)
    return "".join(lines)


def _without_unused_helpers(text: str) -> str:
    code = re.sub(r"//.*", "", text)
    return _HELPER.sub(lambda found: found[0] * (len(re.findall(rf"\b{found[1]}\b", code)) > 1), text)


def _filled(text: str, words: Mapping[str, str], values: Mapping[str, Any], engine: Engine) -> str:
    def literal(found: re.Match[str]) -> str:
        if (name := found[1] or found[3]) in words:
            return words[name]
        if isinstance(values[name], bool):
            return str(values[name]).lower()
        scaled = np.multiply(values[name], engine.per_metre if found[2] else 1.0)
        if scaled.ndim == 0:
            return f"{scaled:z.15g}"
        rounded = scaled.round(14 - int(np.log10(max(np.abs(scaled).max(), 1))))  # cos 90° is 0
        return f"new Vec({', '.join(f'{rounded[axis]:z.15g}' for axis in engine.order)})"

    return re.sub(r"\$\{(\w+)(:m)?\}|\$(\w+)", literal, text)
