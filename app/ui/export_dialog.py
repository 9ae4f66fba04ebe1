"""Asks which program a run is exported for, and then where to."""

from functools import partial

from imgui_bundle import imgui

from kinelab.app.output.export.actors import USUAL_FPS, Span
from kinelab.app.output.export.formats import FORMATS, obstacle, usual_name
from kinelab.app.session.exporting import export_run
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.file_picker import FilePicker
from kinelab.physics import KinelabError
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.spec.params import read_number

_SHORTEST_OFFERED = 10.0  # s


class ExportDialog:
    title, width = "Export for another program", 440.0

    def __init__(self, ui: UiContext) -> None:
        self._kinds = [kind for kind in FORMATS.values() if not obstacle(kind, ui.lab.tab.scene)]
        self._kind, self._problem = self._kinds[0], ""
        end = max(round(ui.lab.tick / TICKS_PER_SECOND, 1), _SHORTEST_OFFERED)
        self._fields = {"From (s)": "0", "To (s)": f"{end:g}", "Poses a second": str(USUAL_FPS)}

    def draw(self, ui: UiContext) -> bool:
        for kind in self._kinds:
            if imgui.radio_button(f"{kind.label} ({kind.suffixes[0]})", kind is self._kind):
                self._kind, self._problem = kind, ""
            ui.mark(f"format:{kind.name}")
        widgets.paragraph(self._kind.help, ui.theme.dim)
        if not self._kind.is_code:
            for label, text in self._fields.items():
                self._fields[label] = widgets.text_row(ui, label, text)
        if self._problem:
            widgets.warning(ui, self._problem)
        if widgets.button(ui, "Export…", width=90):
            try:
                self._choose_file(ui)
                return False
            except KinelabError as error:
                self._problem = str(error)
        imgui.same_line()
        return not widgets.button(ui, "Cancel", width=90)

    def _choose_file(self, ui: UiContext) -> None:
        kind, span = self._kind, Span(0, _SHORTEST_OFFERED)
        if not kind.is_code:
            start, end, fps = (read_number(label, text) for label, text in self._fields.items())
            span = Span(start, end - start, fps)
            span.ticks()  # refuses it now, while it can still be put right
        write = partial(export_run, ui.lab, kind, span)
        ui.dialog = FilePicker(ui, "Export to", kind.suffixes, write, usual_name(kind, ui.lab.tab.scene))
