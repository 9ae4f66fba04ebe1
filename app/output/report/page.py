"""Lays a report out as HTML that fetches nothing and runs nothing."""

import base64
import re
import shlex
from collections.abc import Iterable, Iterator
from datetime import date
from html import escape
from importlib import metadata, resources
from pathlib import Path

from kinelab.app.output.report.inputs import input_blocks
from kinelab.app.output.report.parts import Block, Drawing, Heading, Report, Table
from kinelab.app.wording.limits import event_warnings, scene_limits
from kinelab.physics.formats.files import write_text
from kinelab.physics.formats.input_file import InputFile
from kinelab.physics.formats.report_file import SCENARIO_ID
from kinelab.physics.formats.scenario_file import scenario_text
from kinelab.physics.scenes import is_scene_file

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_MOST_PRINTED = 330  # lines of a scenario: about a page and a half
_FIGURE = re.compile(r"[-+−±]?\d[\d,.]*(e[-+]?\d+)?%?|[–-]?")


def write_report(report: Report, path: Path) -> list[str]:
    """Returns what the caller should warn of: why a picture or a plot is missing."""
    text = "\n".join(_page(report, path))
    write_text(path, text.encode(errors="replace").decode())  # a file's name may hold bytes that are no text
    return list(report.shown.notes)


def _page(report: Report, path: Path) -> Iterator[str]:
    scenario, shown = report.scenario, report.shown
    style = (resources.files("kinelab.assets") / "report.css").read_text(encoding="utf-8")
    yield '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">'
    yield f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"{_tag('title', report.title)}\n<style>\n{style}</style>\n</head>\n<body>"
    yield _tag("h1", report.title)
    made = f"{_program()} · the {scenario.definition.name} scene · {date.today()}"
    yield _tag("p", made, "aside")

    yield _tag("h2", "The question")
    yield _tag("p", report.question)
    if shown.moves and (about := " · ".join(filter(None, (scenario.title, scenario.description)))):
        yield _tag("p", about, "aside")

    yield _tag("h2", "The answer")
    headline, *rest = report.answer
    yield _tag("p", headline, "headline") if isinstance(headline, str) else _block(headline)
    runs = (scenario, *report.others)
    cautions = [caution for run in runs for caution in run.cautions] if shown.moves else []
    yield _list([*report.warnings, *scenario.notes, *cautions, *event_warnings(shown.events)], "warnings")
    yield from map(_block, rest)

    yield _tag("h2", "The run" if shown.moves else "The picture")
    yield from (_tag("p", note, "aside") for note in shown.notes)
    yield from map(_block, filter(None, (shown.picture, *shown.plots)))

    yield _tag("h2", "The inputs")
    yield from map(_block, input_blocks(report))

    yield _tag("h2", "The model’s limits")
    own = [limit for run in runs for limit in scene_limits(run)] if shown.moves else []
    yield _list([*report.limits, *own], "limits")

    yield _tag("h2", "To reproduce it")
    yield from _reproduction(report, path)
    yield "</body>\n</html>\n"


def _program() -> str:
    try:
        return f"Kinelab {metadata.version('kinelab')}"
    except metadata.PackageNotFoundError:  # run from a tree that was never installed
        return "Kinelab"


def _reproduction(report: Report, path: Path) -> Iterator[str]:
    scenario, (command, *flags) = report.scenario, report.command
    files = [value.path for value in scenario.values.values() if isinstance(value, InputFile)]
    files += scenario.version.paths if scenario.version else ()
    source = f"./{path.name}" if path.name.startswith("-") else path.name
    trust = ["--trust"] if is_scene_file(scenario.scene) else []
    yield _tag("p", "This page holds its scenario, so Kinelab opens it as it does any saved run:")
    yield _tag("pre", shlex.join(["kinelab", command, source, *trust, *flags]), "command")
    if files:
        names = ", ".join(dict.fromkeys(file.name for file in files))
        yield _tag(
            "p", f"It also needs {names}, at the paths given below, which start from this page’s folder."
        )
    yield _tag(
        "p", "A replay is exact on one machine and version; elsewhere the last digits may differ, and grow."
    )
    text = scenario_text(scenario, path.parent)
    lines = text.count("\n")
    yield f"<details{' open' * (lines <= _MOST_PRINTED)}>{_tag('summary', f'The scenario, {lines:,} lines')}"
    yield f'<pre id="{SCENARIO_ID}">{escape(text, quote=False)}</pre></details>'


def _tag(name: str, text: str, kind: str = "") -> str:
    attribute = f' class="{kind}"' if kind else ""
    return f"<{name}{attribute}>{escape(text)}</{name}>"


def _list(items: Iterable[str], kind: str) -> str:
    listed = "".join(f"{_tag('li', item)}\n" for item in dict.fromkeys(items))
    return listed and f'<ul class="{kind}">\n{listed}</ul>'


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return _tag("h3", block.text)
    if isinstance(block, Table):
        return _table(block)
    if isinstance(block, Drawing):
        source = f"data:{block.media_type};base64,{base64.b64encode(block.data).decode()}"
        caption = block.caption and _tag("figcaption", block.caption)
        return f'<figure><img alt="{escape(block.caption or "Plots")}" src="{source}">{caption}</figure>'
    return _tag("p", block)


def _table(table: Table) -> str:
    """A column of bare figures is set to the right."""
    kinds = ["figure" * all(map(_FIGURE.fullmatch, column)) for column in zip(*table.rows, strict=True)]

    def row(cells: Iterable[str], name: str) -> str:
        return (
            f"<tr>{''.join(_tag(name, cell, kind) for cell, kind in zip(cells, kinds, strict=True))}</tr>\n"
        )

    if not table.rows:
        return ""
    head = f"<thead>{row(table.headings, 'th')}</thead>" if table.headings else ""
    caption = table.caption and _tag("caption", table.caption)
    body = "".join(row(cells, "td") for cells in table.rows)
    return f'<div class="table"><table>{caption}{head}<tbody>\n{body}</tbody></table></div>'
