"""Runs the real window as `kinelab` does, and writes what it shows to a file: REPORT [ARGUMENTS]"""

import argparse
import contextlib
import gc
import json
import sys
import threading
from pathlib import Path

from kinelab.app.commands import window as command

GL_TYPES = {"Buffer", "Texture", "Framebuffer", "Renderbuffer", "VertexArray"}


def describe(window):
    from imgui_bundle import imgui  # only once the window is up, as in Kinelab

    lab, ui = window.lab, window.interface.ui
    if not ui.moment:
        return {}
    return {
        "scene": lab.scene,
        "title": lab.snapshot.run.scenario.title,
        "time": ui.moment.time,
        "recorded": (lab.snapshot.run.recording.ticks - 1) / 100,
        "now": ui.moment.now,
        "values": dict(lab.snapshot.run.cursor.values),
        "playing": lab.playing,
        "opening": lab.opening,
        "pinned": lab.snapshot.pinned is not None,
        "idle": not (lab.working or lab.opening or lab.tasks.running),
        "forecast_end": lab.forecast and lab.forecast.moment(lab.forecast.last(lab.tick)).now,
        "camera": lab.tab.camera.saved(),
        "notices": [notice.text for notice in lab.notices.shown],
        "dialog": ui.dialog and ui.dialog.title,
        "typing": ui.typing,
        "popup": imgui.is_popup_open("", imgui.PopupFlags_.any_popup),
        "pages": [lab.settings.tabs.get(f"{lab.scene}.{side}") for side in ("left", "right")],
        "size": window.native.get_framebuffer_size(),
        "scale": window.scale,
        "frames": window.frames,
        "shaders": len(window.graphics._programs),
        "threads": threading.active_count(),
        "landmarks": ui.landmarks,
    }


def main():
    report, parser = Path(sys.argv[1]), argparse.ArgumentParser()
    command.add_arguments(parser)
    window = command.prepare(parser.parse_args(sys.argv[2:]))
    scratch, census = report.with_suffix(".part"), report.with_suffix(".census")
    last = {}

    def each_turn():
        if census.exists():
            gc.collect()
            last["gl_objects"] = sum(type(item).__name__ in GL_TYPES for item in gc.get_objects())
            census.unlink()
        scratch.write_text(json.dumps(describe(window) | last, default=str))
        with contextlib.suppress(PermissionError):  # on Windows, while the test reads it
            scratch.replace(report)

    window.run(each_turn)


if __name__ == "__main__":
    main()
