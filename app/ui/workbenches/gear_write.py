"""Writes the vehicle back into its own file, in any format, once the user has seen the changes."""

from pathlib import Path

from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.session import vehicles
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.physics.formats.rewriting import Rewrite

_TALLEST = 300.0


def draw_write(ui: UiContext) -> None:
    vehicle, values = vehicles.on_show(ui.lab), ui.lab.values
    if not (vehicle and isinstance(vehicle.source, Path)):
        return
    name = vehicle.source.name

    def plan() -> WriteDialog:
        return WriteDialog(name, vehicle.file.rewrite(values))

    help = f"Changes only the numbers that moved, in {name} itself. You see the changes first."
    if widgets.button(ui, "Write it back…", help, width=-1):
        ui.lab.tasks.start("Finding the numbers that moved", lambda task: plan(), ui.ask)


class WriteDialog:
    width = 760.0

    def __init__(self, name: str, rewrite: Rewrite) -> None:
        self.title, self._rewrite = f"Write to {name[:40]}", rewrite
        self._diff = [] if rewrite.by_hand else rewrite.diff().expandtabs(2).splitlines()

    def draw(self, ui: UiContext) -> bool:
        by_hand = self._rewrite.by_hand
        if by_hand:
            widgets.warning(ui, "These cannot be changed safely, so nothing is written. Paste them yourself:")
        elif not self._diff:
            widgets.paragraph("No number has moved, so there is nothing to write.", ui.theme.text)
        if by_hand or self._diff:
            imgui.set_next_window_size_constraints((0, 0), (self.width, _TALLEST))
            imgui.begin_child("changes", (0, 0), imgui.ChildFlags_.auto_resize_y | imgui.ChildFlags_.borders)
            self._changes(ui)
            imgui.end_child()
        for note in self._rewrite.notes:
            widgets.warning(ui, note)
        if by_hand:
            if widgets.button(ui, "Copy", "All of it, to the clipboard.", width=90):
                imgui.set_clipboard_text("\n".join(change.paste for change in by_hand))
        elif widgets.button(
            ui, "Write", "The old file is kept beside it.", width=90, enabled=bool(self._diff)
        ):
            ui.lab.tasks.start("Writing", lambda task: self._rewrite.write(), lambda kept: _written(ui, kept))
            return False
        imgui.same_line()
        return not widgets.button(ui, "Cancel" if self._diff else "Close", width=90)

    def _changes(self, ui: UiContext) -> None:
        theme = ui.theme
        for change in self._rewrite.by_hand:
            widgets.paragraph(
                f"{Path(change.file).name}, line {change.line}: {change.cause}", theme.dim, SMALL
            )
            widgets.paragraph(change.paste, theme.accent, SMALL)
            ui.mark(f"paste:{change.paste}")
        for line in self._diff:
            if line.startswith("@@"):
                widgets.paragraph(f"from line {line[4:].split()[0].partition(',')[0]}", theme.dim, SMALL)
            elif line.startswith("--- ") and Path(line[4:]) in {
                edit.span.path for edit in self._rewrite.edits
            }:
                widgets.paragraph(Path(line[4:]).name, theme.text, SMALL)
            elif not line.startswith("+++ "):
                widgets.paragraph(
                    line, {"-": theme.warning, "+": theme.accent}.get(line[:1], theme.dim), SMALL
                )
                ui.mark(f"diff:{line}")


def _written(ui: UiContext, backups: dict[Path, Path]) -> None:
    draft = ui.lab.tab.draft
    draft.saved = draft.changes
    told = (f"Wrote {path.name}; the old one is {backup.name}." for path, backup in backups.items())
    ui.lab.notices.say(" ".join(told), "saved")
    vehicles.reload(ui.lab, kept=("lowered",))
