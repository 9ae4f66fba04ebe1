"""The Solve page: choose some sliders, and let a wanted outcome or measured data move them."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.session.solving import Job
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.outcome_map import variable_numbers
from kinelab.app.ui.parameters import controls
from kinelab.app.ui.solve_answers import draw_answer
from kinelab.app.ui.solve_form import Form, Wish, chosen_sliders, form_of, ranges_of
from kinelab.app.wording.labels import label_for
from kinelab.physics import InputError

_KINDS = {"is": "", "at most": "<=", "at least": ">=", "lowest": "", "highest": ""}
_GOALS = {"lowest": "minimise", "highest": "maximise"}
_MOST_WISHES = 4


def draw_solve(ui: UiContext) -> None:
    lab, form = ui.lab, form_of(ui)
    if not variable_numbers(lab):
        widgets.paragraph("This scene has no number to solve for.", ui.theme.dim)
        return
    _sliders(ui, form)
    if lab.study.overlays:
        _fitting(ui, form)
    _wishes(ui, form)
    if not form.job:
        start = "Or drag" if lab.tab.from_start else "With edits from the start (F2), you can also drag"
        widgets.paragraph(
            f"{start} a plotted curve up or down, and these sliders follow.", ui.theme.dim, SMALL
        )


def _sliders(ui: UiContext, form: Form) -> None:
    chosen = chosen_sliders(ui)
    widgets.heading(ui, "Sliders that may move")
    if widgets.drop_down(ui, "sliders", ", ".join(map(label_for, chosen)) or "Choose some", -1):
        for name in variable_numbers(ui.lab):
            if imgui.checkbox(widgets.literal(label_for(name)), name in chosen)[0]:
                form.sliders = [n for n in chosen if n != name] if name in chosen else [*chosen, name]
            ui.mark(f"sliders:{name}")
        imgui.end_combo()
    else:
        widgets.tip("Each may go anywhere along its length.")
    controls(ui, {param.name: ui.lab.tab.scene.params[param.name] for param in chosen.values()}.values())


def _fitting(ui: UiContext, form: Form) -> None:
    widgets.heading(ui, "To fit the measured data")
    form.line_up = imgui.checkbox("Line it up in time too", form.line_up)[1]
    ui.mark("line up")
    widgets.tip("For a log whose clock does not start with the run. Its delay is then changed.")
    if _start_button(ui, form, "Fit the data", fitting=True):
        with ui.reporting():
            form.job = _new_job(ui, form).fit(form.line_up)
    if form.job and form.job.is_fit:
        draw_answer(ui, form.job)


def _wishes(ui: UiContext, form: Form) -> None:
    lab = ui.lab
    plotted = dict.fromkeys(name for plot in lab.plotted.plots for name in plot.channels)
    names = [outcome.name for outcome in lab.tab.scene.outcomes]
    names += [f"{kind}_{name}" for name in plotted for kind in ("final", "least", "most")]
    names = list(dict.fromkeys([*names, *chosen_sliders(ui)]))
    if not names:
        return
    widgets.heading(ui, "So that")
    entered = False
    for number, wish in enumerate(list(form.wishes), start=1):
        wish.outcome = wish.outcome if wish.outcome in names else names[0]
        entered |= _wish(ui, form, number, wish, names)
    help = "Add a wish. Two that are lowest or highest give a curve of trade-offs."
    if widgets.icon_button(
        ui, "and", f"{icons.ICON_FA_PLUS} And", help, enabled=len(form.wishes) < _MOST_WISHES
    ):
        taken = {wish.outcome for wish in form.wishes}
        form.wishes.append(Wish(next((name for name in names if name not in taken), names[0]), "at most"))
    imgui.same_line()
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - 140)
    usual = f"{lab.tab.duration:g}"
    form.duration = widgets.text_row(ui, "Duration (s)", form.duration, usual, 56)
    widgets.tip("How long each run lasts")
    if _start_button(ui, form, "Find it", fitting=False) or entered:
        with ui.reporting():
            wished = _wished(form)
            form.job = _new_job(ui, form).solve(form.duration.strip() or usual, **wished)
    if form.job and not form.job.is_fit:
        draw_answer(ui, form.job)


def _wish(ui: UiContext, form: Form, number: int, wish: Wish, names: list[str]) -> bool:
    """True when Enter is pressed in its field."""
    width, several = imgui.get_content_region_avail().x, len(form.wishes) > 1
    wish.outcome = widgets.choice(ui, f"outcome {number}", wish.outcome, names, width - 36 * several)
    if several:
        imgui.same_line(0, 6)
        if widgets.icon_button(ui, f"drop {number}", icons.ICON_FA_XMARK, "Take this wish away"):
            form.wishes = [other for other in form.wishes if other is not wish]
    wish.kind = widgets.choice(ui, f"kind {number}", wish.kind, _KINDS, 96)
    if wish.kind in _GOALS:
        return False
    units = {outcome.name: outcome.unit for outcome in ui.lab.tab.scene.outcomes}
    channels = ui.lab.plotted.comparison.channels
    units = {
        f"{k}_{name}": c.unit for name, c in channels.items() for k in ("final", "least", "most")
    } | units
    unit = units.get(wish.outcome, "")
    imgui.same_line(0, 6)
    imgui.set_next_item_width(width - 102 - (imgui.calc_text_size(unit).x + 6) * bool(unit))
    flags = imgui.InputTextFlags_.auto_select_all
    wish.text = imgui.input_text_with_hint(f"##value {number}", "Type a value", wish.text, flags)[1]
    ui.mark(f"value {number}")
    keys = (imgui.Key.enter, imgui.Key.keypad_enter)
    entered = imgui.is_item_deactivated() and any(imgui.is_key_pressed(key, False) for key in keys)
    if unit:
        imgui.same_line(0, 6)
        imgui.text_colored(ui.theme.dim, unit)
    return entered


def _wished(form: Form) -> dict[str, object]:
    want: dict[str, str] = {}
    lists: dict[str, list[str]] = {"keep": [], "minimise": [], "maximise": []}
    for wish in form.wishes:
        if wish.kind in _GOALS:
            lists[_GOALS[wish.kind]].append(wish.outcome)
        elif not wish.text.strip():
            raise InputError(f"type a value for {label_for(wish.outcome)}, or choose Lowest or Highest")
        elif sign := _KINDS[wish.kind]:
            lists["keep"].append(f"{wish.outcome}{sign}{wish.text}")
        elif want.setdefault(wish.outcome, wish.text) != wish.text:
            raise InputError(f"{label_for(wish.outcome)} is given two values; keep one")
    return {"want": want, **lists}


def _start_button(ui: UiContext, form: Form, label: str, *, fitting: bool) -> bool:
    job = form.job
    if not (job and job.running and job.is_fit == fitting):
        return widgets.button(
            ui, label, "Ctrl+Z takes the sliders back.", enabled=bool(chosen_sliders(ui)), width=-1
        )
    imgui.progress_bar(job.task.share or 0.0, (-86, 25), f"{job.runs:,} runs" if job.runs else "Starting…")
    imgui.same_line()
    job.task.cancelled |= widgets.button(ui, "Stop", "The sliders stay at the best so far.", width=-1)
    return False


def _new_job(ui: UiContext, form: Form) -> Job:
    if not chosen_sliders(ui):
        raise InputError("no slider may move; choose some at the top of the Solve page")
    if form.job:
        form.job.task.cancelled = True
    return Job(ui.lab, ranges_of(ui))
