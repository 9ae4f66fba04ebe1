"""The numbers that are written in a source file, and how to write others in their style."""

import re
from pathlib import Path

from kinelab.physics.formats.rewriting import Span

_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_NOT_CODE = {
    "cpp": re.compile(rf"{_STRING}|//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z)|#\s*(?:include|if|elif)[^\n]*", re.S),
    "lua": re.compile(rf"{_STRING}|(?:--)?\[(=*)\[.*?(?:\]\1\]|\Z)|--[^\n]*", re.S),
    "cfg": re.compile(r";[^\n]*"),
}
_NUMBER = re.compile(r"(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?[fFlL]?(?![\w.])")
_SIGN = re.compile(r"(?:^|[(,{=*/?:]|\breturn|#\s*define\s+\w+\s)\s*([-+][ \t]*)\Z")
_COUNTING = re.compile(r"(?:\[|[<>%]=?|[=!~]=|\bcase)\s*\Z")  # an index or a test, and so no figure


def code_of(text: str, language: str) -> str:
    """The text with its comments and strings blanked, and everything else in its place."""
    pattern = _NOT_CODE.get(language, _NOT_CODE["cfg"])
    return pattern.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)


def literals_of(path: Path, text: str, language: str) -> list[Span]:
    """Each with its sign, unless that subtracts."""
    spans, offset = [], 0
    for number, line in enumerate(code_of(text, language).split("\n"), start=1):
        for found in _NUMBER.finditer(line):
            start, window = found.start(), max(found.start() - 120, 0)
            if _COUNTING.search(line, window, start):
                continue
            if language not in ("cpp", "lua"):
                start -= line[start - 1 : start] in ("-", "+")
            elif sign := _SIGN.search(line, window, start):
                start = sign.start(1)
            spans.append(Span(path, offset + start, offset + found.end(), number, line[start : found.end()]))
        offset += len(line) + 1
    return spans


def value_of(span: Span) -> float:
    return float("".join(span.text.split()).rstrip("fFlL"))


def written_like(span: Span, value: float, before: str, digits: int = 7) -> str:
    """Keeps a float a float, with its suffix. `before` is the text that leads up to it."""
    text = re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", f"{value + 0.0:.{digits}g}")
    suffix = span.text[-1] if span.text[-1] in "fFlL" else ""
    if re.search("[.eE]", span.text) and not re.search("[.e]", text):
        text += ".0"
    text += suffix
    return f"({text})" if value < 0 and before.rstrip().endswith(("-", "+")) else text
