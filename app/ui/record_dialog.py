"""Asks what to record, and where."""

import contextlib

from imgui_bundle import imgui

from kinelab.app.output.clips import Clip
from kinelab.app.output.sizes import parse_size
from kinelab.app.session import documents
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.physics import KinelabError
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.spec.params import read_number

_SPEEDS = (0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0)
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
        self._speed = ui.lab.speed if ui.lab.speed < 1 else 1.0
        self._kind, self._panels, self._problem = "animated GIF", False, ""

    def draw(self, ui: UiContext) -> bool:
        widgets.paragraph(
            "The run is played again, with its edits, and each frame is drawn at its exact time.",
            ui.theme.dim,
        )
        for label, text in self._fields.items():
            self._fields[label] = widgets.text_row(ui, label, text)
        self._choose_speed(ui)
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

    def _choose_speed(self, ui: UiContext) -> None:
        names = {speed: f"{1 / speed:g}× slower" if speed < 1 else "real time" for speed in _SPEEDS}
        names |= {speed: f"{speed:g}× faster" for speed in _SPEEDS if speed > 1}
        widgets.row_label("Speed", 120)
        chosen = widgets.choice(ui, "video speed", names.get(self._speed, "real time"), names.values(), 120)
        self._speed = next(speed for speed, name in names.items() if name == chosen)
        with contextlib.suppress(KinelabError):  # the fields may be half typed
            clip = self._clip()
            if clip.duration > 0 and clip.fps > 0:
                widgets.paragraph(f"The video will last {clip.duration / clip.speed:.4g} s.", ui.theme.dim)

    def _clip(self) -> Clip:
        start, end, fps = (read_number(label, text) for label, text in list(self._fields.items())[:3])
        return Clip(start, end - start, fps, parse_size(self._fields["Size"]), self._panels, self._speed)
