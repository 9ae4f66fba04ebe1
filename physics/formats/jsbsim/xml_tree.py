"""XML as a tree that knows where each number stands. No entity may grow, and nothing is fetched."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import read_text
from kinelab.physics.formats.origins import Origin
from kinelab.physics.formats.rewriting import Span

LARGEST_XML = 16 * 2**20  # bytes
_DEEPEST, _MOST_ELEMENTS = 100, 300_000
_LONGEST_ENTITY = 64  # characters
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)


@dataclass(eq=False)
class Element:
    tag: str
    attributes: dict[str, str]
    path: Path
    line: int
    source: bytes = field(repr=False)  # the whole file, as UTF-8
    children: list["Element"] = field(default_factory=list)
    pieces: list[tuple[int, str]] = field(default_factory=list)  # of its own text, each with its offset

    @property
    def text(self) -> str:
        return "".join(text for _, text in self.pieces).strip()

    @property
    def origin(self) -> Origin:
        return Origin("file", str(self.path), self.line)

    def all(self, tag: str) -> list["Element"]:
        return [child for child in self.children if child.tag == tag]

    def first(self, tag: str) -> "Element | None":
        return next(iter(self.all(tag)), None)

    def needed(self, tag: str) -> "Element":
        if (found := self.first(tag)) is None:
            raise self.fault(f"<{self.tag}> has no <{tag}>; add one")
        return found

    def walk(self) -> Iterator["Element"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def fault(self, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.line}: {cause}")

    def number(self) -> float:
        if not _NUMBER.fullmatch(self.text) or not abs(value := float(self.text)) < 1e30:
            raise self.fault(f"<{self.tag}> holds {self.text[:40]!r}; write one number, such as 9300 or 9.3")
        return value

    def span(self) -> Span | None:
        """Where its text stands; None if a comment or a character reference cuts it up."""
        wanted = self.text
        for offset, text in self.pieces:
            if text.strip() == wanted and self.source.startswith(text.encode(), offset):
                start = len(self.source[:offset].decode()) + text.index(wanted)
                return Span.within(self.path, self.source.decode(), start, start + len(wanted))
        return None


def read_xml(path: Path) -> Element:
    source = read_text(path, LARGEST_XML).encode()
    parser = expat.ParserCreate("utf-8")
    open_elements, count = [Element("", {}, path, 1, source)], 0

    def refuse(cause: str) -> None:
        raise InputError(f"{path}, line {parser.CurrentLineNumber}: {cause}")

    def begin(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count
        count += 1
        if len(open_elements) > _DEEPEST or count > _MOST_ELEMENTS:
            refuse(f"the limit is {_MOST_ELEMENTS:,} elements, nested {_DEEPEST} deep")
        element = Element(tag, attributes, path, parser.CurrentLineNumber, source)
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def entity(name: str, is_parameter: bool, text: str | None = None, *_: object) -> None:
        """One that only names a constant is harmless, and JSBSim's own files have such."""
        if is_parameter or text is None or len(text) > _LONGEST_ENTITY or "&" in text or "<" in text:
            refuse(f"the entity {name[:40]!r} is not expanded, for safety; write out its text")

    parser.StartElementHandler = begin
    parser.EndElementHandler = lambda tag: open_elements.pop()
    parser.CharacterDataHandler = lambda text: open_elements[-1].pieces.append(
        (parser.CurrentByteIndex, text)
    )
    parser.EntityDeclHandler = parser.SkippedEntityHandler = entity
    parser.AttlistDeclHandler = lambda *_: refuse("attributes cannot be declared here; write them out")
    try:
        parser.Parse(source, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise InputError(f"{path}, line {error.lineno}: this is not valid XML ({cause})") from None
    return open_elements[0].children[0]
