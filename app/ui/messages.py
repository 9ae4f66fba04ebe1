"""Notices and the progress of tasks, stacked at the foot of the 3D view; and the dialog, if there is one."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from kinelab.app.frames.painter import LARGE, Box
from kinelab.app.session.notices import Notice
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext

_LEGEND_ROOM = 220  # points, at the left of the view
_FLAGS = imgui.WindowFlags_
_CARD = _FLAGS.no_title_bar | _FLAGS.no_resize | _FLAGS.no_move | _FLAGS.no_nav | _FLAGS.no_focus_on_appearing


def draw_messages(ui: UiContext, box: Box) -> None:
    lab = ui.lab
    tasks = [task for task in lab.tasks.running if task.label]
    if not tasks and not lab.notices.shown:
        return
    imgui.set_next_window_pos((box.x + box.width - 10, box.y + box.height - 42), imgui.Cond_.always, (1, 1))
    beside_legend = min(max(box.width - _LEGEND_ROOM, 300), 520)
    imgui.set_next_window_size((min(box.width - 20, beside_legend), 0))
    imgui.begin("messages", None, _CARD | widgets.NO_SCROLL)
    for index, notice in enumerate(lab.notices.shown):
        imgui.push_id(index)
        if index:
            imgui.separator()
        if not _notice(ui, notice):
            lab.notices.shown = [other for other in lab.notices.shown if other is not notice]
        imgui.pop_id()
    for index, task in enumerate(tasks):
        imgui.push_id(f"task {index}")
        widgets.paragraph(task.label, ui.theme.text)
        imgui.progress_bar(-imgui.get_time() if task.share is None else task.share, (-80, 25), "")
        imgui.same_line()
        task.cancelled |= widgets.button(ui, "Cancel", width=-1, enabled=not task.cancelled)
        imgui.pop_id()
    imgui.end()


def _notice(ui: UiContext, notice: Notice) -> bool:
    """False once it is dismissed."""
    theme, right = ui.theme, imgui.get_window_width() - 38
    icon = icons.ICON_FA_TRIANGLE_EXCLAMATION if notice.error else icons.ICON_FA_CIRCLE_INFO
    imgui.align_text_to_frame_padding()
    imgui.text_colored(theme.warning if notice.error else theme.accent, icon)
    imgui.same_line()
    imgui.push_text_wrap_pos(right)
    text = widgets.printable(notice.text)
    imgui.text_unformatted(text if len(text) < 700 else f"{text[:500]} … {text[-180:]}")
    imgui.pop_text_wrap_pos()
    imgui.same_line(right)
    stays = not widgets.icon_button(ui, "dismiss", icons.ICON_FA_XMARK, "")
    for index, (label, act) in enumerate(notice.choices.items()):
        if index:
            imgui.same_line()
        if widgets.button(ui, label):
            stays = False
            with ui.reporting():
                act()
    return stays


def obey_escape(ui: UiContext) -> bool:
    """Closes the open menus and lists. True if there were none, so that Escape is the dialog's."""
    if not imgui.is_key_pressed(imgui.Key.escape, False):
        return False
    popups = imgui.get_current_context().open_popup_stack
    count = len(popups)
    if not ui.typing:  # that is given up first
        imgui.internal.close_popups_except_modals()
    return len(popups) == count


def draw_dialog(ui: UiContext, escaped: bool) -> None:
    dialog, screen = ui.dialog, imgui.get_io().display_size
    if dialog and not imgui.is_popup_open("dialog"):
        imgui.open_popup("dialog")
    if not imgui.is_popup_open("dialog"):
        return
    imgui.set_next_window_pos((screen.x / 2, screen.y / 2), imgui.Cond_.always, (0.5, 0.5))
    imgui.set_next_window_size((min(dialog.width if dialog else 1, screen.x - 20), 0))
    imgui.set_next_window_size_constraints((0, 0), (screen.x, screen.y - 20))
    if imgui.begin_popup_modal("dialog", None, _FLAGS.no_title_bar | _FLAGS.no_resize | _FLAGS.no_move)[0]:
        if dialog:
            imgui.push_font(ui.fonts.bold, LARGE)
            widgets.paragraph(dialog.title, ui.theme.text, LARGE)
            imgui.pop_font()
            stays = dialog.draw(ui) and not escaped
            if not stays and ui.dialog is dialog:
                ui.dialog = None
        if ui.dialog is None:
            imgui.close_current_popup()
        imgui.end_popup()
