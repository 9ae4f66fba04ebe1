"""C++ made ready to evaluate: headers beside it brought in, macros expanded, and the result parsed."""

import os
import re
from bisect import bisect_left
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import find_beside
from kinelab.physics.formats.orbiter.cpp_files import (
    SOURCE_SUFFIXES,
    Neighbourhood,
    base_class_sources,
    extern_sources,
    siblings_of,
)
from kinelab.physics.formats.orbiter.cpp_values import NOT_GIVEN, OPERATOR_NAMES
from kinelab.physics.formats.orbiter.vessel import LARGEST_SOURCE, Inputs, Place, Unevaluated

_MOST_HEADERS = 300
COMMENT_OR_STRING = re.compile(
    r'"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])\'|//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z)', re.S
)
_WORD = re.compile(r'"(?:\\.|[^"\\\n])*"|\.?\d[\w.]*|[A-Za-z_]\w*')
_DIRECTIVE = re.compile(r"\s*#\s*(\w*)\s*(.*)", re.S)
_ABOUT_GEAR = re.compile(r"(?i)touchdown|SetEmptyMass|SetPMI|CreatePropellantResource")
# The parser cannot read `operator+(a, b)` as a call, so it is given a plain name.
_OPERATOR_CALL = re.compile(r"((?:[-+*/=(,{]|\breturn)\s*)(?<![\w>]\*)operator *([-+*/])(?= *\()")
_DECORATIONS = ("DLLCLBK", "OAPIFUNC", "CALLBACK", "WINAPI", "__cdecl")


class Macro(NamedTuple):
    parameters: list[str] | None
    body: str


def parse(text: str, lines_before: int = 0) -> Any:
    import tree_sitter
    import tree_sitter_cpp

    tree = tree_sitter.Parser(tree_sitter.Language(tree_sitter_cpp.language())).parse(text.encode())
    return tree.root_node_with_offset(0, (lines_before, 0))


class Preprocessor:
    """Every directive and comment leaves its lines empty, so that errors keep their line numbers.

    Lines are numbered on through all the files, the opened one first; `place` tells whose a number is.
    """

    def __init__(self, path: Path | None, inputs: Inputs, truth: Callable[[str], bool]) -> None:
        self.macros = {name: Macro(None, "") for name in _DECORATIONS}
        self.roots: list[Any] = []  # each file's syntax tree, headers before what includes them
        self.notes: list[str] = []
        self._inputs, self._truth, self._room = inputs, truth, LARGEST_SOURCE
        self._included: set[Path] = set()
        self._paths: list[Path | None] = []
        self._starts = [0]
        self._path, self._near = path, path and Neighbourhood(path)

    def place(self, line: int) -> Place:
        index = min(max(bisect_left(self._starts, line) - 1, 0), len(self._paths) - 1)
        return Place(self._paths[index], line - self._starts[index])

    def read_all(self, text: str) -> Any:
        """Gives the opened file's own tree."""
        path = self._path
        source = path and path.suffix.lower() in SOURCE_SUFFIXES
        self._included |= {path.resolve()} if path else set()
        own = (
            find_beside(path.parent, f"{path.stem}.h") if path and source and "#include" not in text else None
        )
        self._read(text, path, own)
        root = self.roots[-1]
        if path and source:
            for sibling in siblings_of(path, text):
                self._include(sibling)
            for other in base_class_sources(self._inputs.texts):
                self._include(other)
            for other in extern_sources(path, self._inputs.texts):
                self._include(other)
        if self._near and self._near.guessed:
            paths = list(dict.fromkeys(self._near.guessed))
            found = ", ".join(
                paths
                if len(paths) < 3
                else dict.fromkeys(one.rpartition("/")[0] or "its folder" for one in paths)
            )
            self.notes.append(f"Headers that are not beside the file were taken from {found}.")
        if self._near and self._near.unsure:
            lost = ", ".join(dict.fromkeys(self._near.unsure))
            self.notes.append(f"Several folders nearby hold {lost}, so none was read.")
        return root

    def _read(self, text: str, path: Path | None, header: Path | None = None) -> None:
        start = self._starts[-1]
        self._paths.append(path)
        self._starts.append(start + text.count("\n") + 2)
        self._include(header)
        text = COMMENT_OR_STRING.sub(
            lambda m: m[0] if m[0][0] != "/" else " " + "\n" * m[0].count("\n"), text
        )
        text = _OPERATOR_CALL.sub(lambda m: m[1] + OPERATOR_NAMES[m[2]], text)
        done: list[str] = []
        waiting: list[str] = []  # lines of code since the last directive
        flag = ""  # the last condition on a name that only the build could define
        branches: list[tuple[bool, bool]] = []  # for each open #if: whether it is active, and has been
        for line in re.findall(r"(?:\\\n|[^\n])*\n", text + "\n"):
            active, directive = all(on for on, _ in branches), _DIRECTIVE.match(line)
            if directive is None:
                waiting.append(line if active else "\n" * line.count("\n"))
                if not active and flag and _ABOUT_GEAR.search(line):
                    self.notes.append(
                        f"Code on the gear or the mass is left out, as {flag} is taken to be undefined. "
                        f"If the build defines it, give --define {flag}=1."
                    )
                    flag = ""
                continue
            done += [self.expand("".join(waiting)), "\n" * line.count("\n")]
            waiting, word, rest = [], directive[1], directive[2].replace("\\\n", " ").strip()
            if word in ("if", "ifdef", "ifndef", "elif"):
                settled = {"defined", "true", "false", *self.macros, *self._inputs.definitions}
                flag = next((n for n in re.findall(r"\b[A-Za-z_]\w*", rest) if n not in settled), "")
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
        self.roots.append(parse("".join([*done, self.expand("".join(waiting))]), start))

    def _include(self, found: Path | None) -> None:
        if found and found.resolve() not in self._included:
            self._included.add(found.resolve())
            if len(self._included) > _MOST_HEADERS:
                if len(self._included) == _MOST_HEADERS + 1:
                    self.notes.append(
                        f"Headers from {found.name} on were left out: the limit is {_MOST_HEADERS}."
                    )
                return
            try:
                found = Path(os.path.normpath(found))
                text = self._inputs.read(found)
            except InputError as error:
                self.notes.append(f"A header was left out: {error}.")
            else:
                self._read(text, found)

    def _obey(self, word: str, rest: str, path: Path | None) -> None:
        if word == "define" and (macro := re.match(r"(\w+)(?:\(([^)]*)\))?(.*)", rest, re.S)):
            parameters = None if macro[2] is None else re.findall(r"\w+", macro[2])
            self.macros[macro[1]] = Macro(parameters, macro[3].strip())
        elif word == "undef":
            self.macros.pop(rest, None)
        elif (
            word == "include"
            and path
            and self._near
            and (name := re.match(r'["<]([^">]+\.(?:h|hpp|hh|hxx|inc|inl))[">]', rest, re.I))
        ):
            self._include(self._near.header(path.parent, name[1], rest[0] == '"'))

    def _holds(self, word: str, condition: str) -> bool:
        given = self._inputs.definitions
        if word != "if":
            return (condition in self.macros or condition in given) == (word == "ifdef")
        condition = re.sub(
            r"defined\s*(?:\(\s*(\w+)\s*\)|(\w+))",
            lambda m: str(int(self._holds("ifdef", m[1] or m[2]))),
            condition,
        )
        return self._truth(
            re.sub(r"\b(?!true\b)[A-Za-z_]\w*", lambda m: str(given.get(m[0], 0)), self.expand(condition))
        )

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
