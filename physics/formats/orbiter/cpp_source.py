"""C++ made ready to evaluate: headers beside it brought in, macros expanded, and the result parsed."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import find_beside, read_text
from kinelab.physics.formats.orbiter.cpp_values import NOT_GIVEN
from kinelab.physics.formats.orbiter.vessel import Unevaluated

LARGEST_SOURCE = 8 * 2**20  # bytes, for one file and for what its macros make of it
_MOST_HEADERS = 200
_COMMENT_OR_STRING = re.compile(
    r'"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])\'|//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z)', re.S
)
_WORD = re.compile(r'"(?:\\.|[^"\\\n])*"|\.?\d[\w.]*|[A-Za-z_]\w*')
_DIRECTIVE = re.compile(r"\s*#\s*(\w*)\s*(.*)", re.S)
_DECORATIONS = ("DLLCLBK", "OAPIFUNC", "CALLBACK", "WINAPI", "__cdecl")


class Macro(NamedTuple):
    parameters: list[str] | None
    body: str


class Unit(NamedTuple):
    """One file's syntax tree, whose lines are still the file's."""

    header: str  # "" for the file that was opened
    root: Any


def parse(text: str) -> Any:
    import tree_sitter
    import tree_sitter_cpp

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_cpp.language())).parse(text.encode()).root_node


class Preprocessor:
    """Every directive and comment leaves its lines empty, so that errors keep their line numbers."""

    def __init__(self, truth: Callable[[str], bool]) -> None:
        self.macros = {name: Macro(None, "") for name in _DECORATIONS}
        self.units: list[Unit] = []
        self.notes: list[str] = []
        self._truth, self._room = truth, LARGEST_SOURCE
        self._included: set[Path] = set()

    def read(self, text: str, path: Path | None, header: str = "") -> None:
        text = _COMMENT_OR_STRING.sub(
            lambda m: m[0] if m[0][0] != "/" else " " + "\n" * m[0].count("\n"), text
        )
        done: list[str] = []
        waiting: list[str] = []  # lines of code since the last directive
        branches: list[tuple[bool, bool]] = []  # for each open #if: whether it is active, and has been
        for line in re.findall(r"(?:\\\n|[^\n])*\n", text + "\n"):
            active, directive = all(on for on, _ in branches), _DIRECTIVE.match(line)
            if directive is None:
                waiting.append(line if active else "\n" * line.count("\n"))
                continue
            done += [self.expand("".join(waiting)), "\n" * line.count("\n")]
            waiting, word, rest = [], directive[1], directive[2].replace("\\\n", " ").strip()
            if word in ("if", "ifdef", "ifndef"):
                holds = active and self._holds(word, rest)
                branches.append((holds, holds))
            elif word in ("elif", "else", "endif") and branches:
                _, taken = branches.pop()
                if word != "endif":
                    holds = not taken and (word == "else" or self._holds("if", rest))
                    branches.append((holds, taken or holds))
            elif active:
                self._obey(word, rest, path)
        self.units.append(Unit(header, parse("".join([*done, self.expand("".join(waiting))]))))

    def include(self, found: Path | None) -> None:
        if found and found.resolve() not in self._included:
            self._included.add(found.resolve())
            if len(self._included) > _MOST_HEADERS:
                if len(self._included) == _MOST_HEADERS + 1:
                    self.notes.append(
                        f"Headers from {found.name} on were left out: the limit is {_MOST_HEADERS}."
                    )
                return
            try:
                text = read_text(found, LARGEST_SOURCE)
            except InputError as error:
                self.notes.append(f"A header was left out: {error}.")
            else:
                self.read(text, found, found.name)

    def _obey(self, word: str, rest: str, path: Path | None) -> None:
        if word == "define" and (macro := re.match(r"(\w+)(?:\(([^)]*)\))?(.*)", rest, re.S)):
            parameters = None if macro[2] is None else re.findall(r"\w+", macro[2])
            self.macros[macro[1]] = Macro(parameters, macro[3].strip())
        elif word == "undef":
            self.macros.pop(rest, None)
        elif (
            word == "include"
            and path
            and (name := re.match(r'["<]([^">]+\.(?:h|hpp|hh|hxx|inc|inl))[">]', rest, re.I))
        ):
            self.include(find_beside(path.parent, name[1]))

    def _holds(self, word: str, condition: str) -> bool:
        if word != "if":
            return (condition in self.macros) == (word == "ifdef")
        condition = re.sub(
            r"defined\s*(?:\(\s*(\w+)\s*\)|(\w+))",
            lambda m: str(int((m[1] or m[2]) in self.macros)),
            condition,
        )
        return self._truth(re.sub(r"\b(?!true\b)[A-Za-z_]\w*", "0", self.expand(condition)))

    def expand(self, text: str, inside: frozenset[str] = frozenset()) -> str:
        parts, place = [], 0
        while word := _WORD.search(text, place):
            macro, end = self.macros.get(word[0]) if word[0] not in inside else None, word.end()
            replacement = word[0]
            if macro and macro.parameters is None:
                replacement = self._nested(macro.body, inside | {word[0]})
            elif macro and macro.parameters is not None and (call := _call_at(text, end)):
                given = dict(
                    zip(macro.parameters, (self.expand(part, inside) for part in call[0]), strict=False)
                )
                given |= {
                    name: f'{NOT_GIVEN}("{word[0]}", "{name}")' for name in macro.parameters[len(call[0]) :]
                }
                body = _WORD.sub(lambda found, given=given: given.get(found[0], found[0]), macro.body)  # type: ignore[misc]
                replacement = self._nested(re.sub(r"\s*##\s*", "", body), inside | {word[0]})
                replacement, end = replacement + "\n" * text.count("\n", end, call[1]), call[1]
            parts += [text[place : word.start()], replacement]
            place = end
        return "".join(parts) + text[place:]

    def _nested(self, body: str, inside: frozenset[str]) -> str:
        self._room -= len(body) + 40
        if self._room < 0 or len(inside) > 60:
            raise Unevaluated("its macros expand without end", remedy="paste the table alone")
        return f" {self.expand(body, inside)} "


def _call_at(text: str, start: int) -> tuple[list[str], int] | None:
    """The arguments in brackets from here, and where they end."""
    opening = re.compile(r"\s*\(").match(text, start)
    if opening is None:
        return None
    arguments, depth, begin = [], 1, opening.end()
    for mark in re.compile(r"[(),]").finditer(text, begin, begin + 20_000):
        depth += {"(": 1, ")": -1, ",": 0}[mark[0]]
        if depth == 0 or (depth == 1 and mark[0] == ","):
            arguments.append(text[begin : mark.start()].replace("\n", " "))
            begin = mark.end()
        if depth == 0:
            return arguments, begin
    return None
