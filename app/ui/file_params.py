"""The control of a parameter that names a file, and the files that are dropped for one."""

from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from kinelab.app.session import documents
from kinelab.app.ui import pointing, widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.file_picker import FilePicker
from kinelab.app.wording.labels import label_for
from kinelab.physics.spec.file_param import FileParam
from kinelab.physics.spec.params import Values

_WIDTH, _LONGEST_NAME = 132, 16


def file_control(ui: UiContext, param: FileParam) -> None:
    file = ui.lab.values[param.name]
    name = widgets.printable(file.path.name) if file else "Choose…"
    name = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 7]}…{name[-6:]}"
    help = "\n".join(
        filter(None, (file and str(file.path), param.help, f"In files and scripts: {param.name}"))
    )
    imgui.push_id(param.name)
    widgets.row_label(label_for(param.name), _WIDTH)
    if widgets.button(ui, name, help, width=_WIDTH):
        pick_file(ui, param)
    ui.mark(param.name)
    imgui.pop_id()
    if ui.sought:
        pointing.mark_control(ui, param.name)


def pick_file(ui: UiContext, param: FileParam) -> None:
    ui.dialog = FilePicker(ui, f"Open a {param.kind}", param.suffixes, partial(take_file, ui, param))


def file_params(ui: UiContext) -> list[FileParam]:
    """Those of the scene on show that a user chooses directly."""
    params = ui.lab.tab.scene.params if ui.lab.snapshot else ()
    return [param for param in params if isinstance(param, FileParam) and not param.hidden]


def take_file(ui: UiContext, param: FileParam, path: Path) -> None:
    lab = ui.lab
    assert lab.snapshot
    scene, scenario = lab.scene, lab.snapshot.run.scenario

    def read() -> Values:
        file = param.check(path)
        changes = {param.name: file, **param.chooses(file)}
        documents.prepared(scenario.with_params(changes))
        return changes

    def show(changes: Values) -> None:
        if lab.scene == scene:
            lab.set(changes, from_start=True)
            lab.notices.say(f"{path.name} is now the {param.kind}.", "notes")

    lab.tasks.start(f"Reading {path.name}", lambda task: read(), show)
