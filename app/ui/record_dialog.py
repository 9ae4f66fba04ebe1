"""Asks what to record, and where."""

from imgui_bundle import imgui

from kinelab.app.output.clips import Clip
from kinelab.app.output.sizes import parse_size
from kinelab.app.session import documents
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.physics import KinelabError
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.spec.params import read_number

_SUFFIXES = {"animated GIF": ".gif", "MP4 video": ".mp4", "PNG frames": ""}


class RecordDialog:
    title, width = "Record a video", 420.0

    def __init__(self, ui: UiContext) -> None:
        now = ui.lab.tick / TICKS_PER_SECOND
        start = max(round(now - 20, 1), 0)
        self._fields = {
            "From (s)": f"{start:g}",
            "To (s)": f"{max(round(now, 1), start + 5):g}",
            "Frames a second": "25",
            "Size": "960x540",
        }
        self._kind, self._panels, self._problem = "animated GIF", False, ""

    def draw(self, ui: UiContext) -> bool:
        widgets.paragraph(
            "The run is played again, with its edits, and each frame is drawn at its exact time.",
            ui.theme.dim,
        )
        for label, text in self._fields.items():
            self._fields[label] = widgets.text_row(ui, label, text)
        self._kind = widgets.radios(ui, _SUFFIXES, self._kind)
        self._panels = imgui.checkbox("With the panels", self._panels)[1]
        widgets.paragraph(f"It goes into {ui.lab.settings.picture_folder}", ui.theme.dim)
        if self._problem:
            widgets.warning(ui, self._problem)
        if widgets.button(ui, "Record", width=90) and ui.capture:
            try:
                documents.record(ui.lab, ui.capture, self._clip(), _SUFFIXES[self._kind])
                return False
            except KinelabError as error:
                self._problem = str(error)
        imgui.same_line()
        return not widgets.button(ui, "Cancel", width=90)

    def _clip(self) -> Clip:
        start, end, fps = (read_number(label, text) for label, text in list(self._fields.items())[:3])
        return Clip(start, end - start, fps, parse_size(self._fields["Size"]), self._panels)
