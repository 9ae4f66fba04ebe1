"""Puts a Lua script's errors into words, and works out what a skipped statement takes with it."""

import re
from typing import Any, NamedTuple

from kinelab.physics.formats.orbiter.vessel import Unevaluated, undefined

MOST_INSTRUCTIONS, MOST_SECONDS, MOST_MEMORY = 10_000_000, 5, 64 * 2**20
_SETS_A_FIELD = re.compile(r"\.(?:mu|mu_lng|damping)\s*=(?!=)")


class MissingArgument(Unevaluated):
    """A fault of the script's own, which no definition mends."""


class Exhausted(Unevaluated):
    """The script ran out of time or memory, which skipping a statement does not mend."""


class Skipped(NamedTuple):
    text: str
    failure: Unevaluated

    def defines(self, name: str) -> bool:
        return bool(
            re.search(rf"(?<![\w.]){re.escape(name.partition('.')[0])}\s*(?:,[\w\s,]+)?=(?!=)", self.text)
        )

    def edits(self, table: str) -> bool:
        name = re.escape(re.split(r"[.:\[]", table)[0] if "." not in table else table.rpartition(".")[2])
        change = rf"\b{name}\s*\[[^=\n]*=(?!=)|table\.(?:insert|remove)\s*\([\w.\s]*\b{name}\b"
        return bool(re.search(change, self.text) or _SETS_A_FIELD.search(self.text))


def explained(failure: Unevaluated, skipped: list[Skipped]) -> Unevaluated:
    """A name that is undefined only because its statement failed is blamed on that statement."""
    for statement in skipped:
        if any(map(statement.defines, failure.names)):
            cause = statement.failure
            if isinstance(cause, MissingArgument):
                return cause
            return Unevaluated(
                f"{cause.cause}, so {failure.cause}", cause.line, failure.names, remedy=failure.remedy
            )
    return failure


def placed(message: str, line: int) -> tuple[int, str]:
    match = re.match(r"(?s)vessel:(\d+): (.*)", message)
    cause = match[2] if match else re.sub(r"^\[.*?\]:\d+: ", "", message)
    return int(match[1]) if match else line, " ".join(cause.split())[:160]


def failure_of(error: dict[str, Any], lines: list[str]) -> Unevaluated:
    line, cause = placed(error["text"], error["line"])
    kind: type[Unevaluated] = Exhausted
    if error["exhausted"]:
        limit = f"{MOST_SECONDS} s" if error["late"] else f"{error['allowed']:,} instructions"
        cause = f"an endless loop, or a very long one: still running after {limit}"
    elif isinstance(error.get("names"), dict) and error["names"]:
        return undefined(sorted(map(str, error["names"])), line)
    elif "not enough memory" in cause:
        cause = f"it takes over {MOST_MEMORY // 2**20} MiB of memory"
    elif missing := _missing_argument(cause, listed(error["calls"]), lines):
        return missing
    else:
        kind = Unevaluated
    return kind(f"this cannot be evaluated ({cause})", line, remedy="correct it, or paste the table alone")


def listed(table: dict[Any, Any]) -> list[Any]:
    return [table[key] for key in sorted(key for key in table if isinstance(key, int))]


def _missing_argument(cause: str, calls: list[dict[str, Any]], lines: list[str]) -> MissingArgument | None:
    """`calls` are the script's functions that were running, the innermost first."""

    def unset_on_its_line(call: dict[str, Any]) -> list[str]:
        words = re.findall(r"(?<![\w.])\w+", "".join(lines[call["line"] - 1 : call["line"]]))
        return [name for name in listed(call["unset"]) if name in words]

    if len(calls) < 2:
        return None
    if local := re.search(r"a nil value \(local '(\w+)'\)", cause):
        names = [name for name in listed(calls[0]["unset"]) if name == local[1]]
    else:
        names = unset_on_its_line(calls[0]) if re.search(r"got nil|compare.*nil", cause) else []
    if not names:
        return None
    depth, name = 0, names[0]
    while depth + 2 < len(calls) and (handed_on := unset_on_its_line(calls[depth + 1])):
        depth, name = depth + 1, handed_on[0]
    return MissingArgument(
        f"the call of {calls[depth].get('name', 'a function')} gives no value for its argument {name}, "
        f"which line {calls[0]['line']} needs",
        calls[depth + 1]["line"],
        remedy="add it",
    )
