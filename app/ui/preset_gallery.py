"""The scene's presets, as pictures to choose from. None is read until the gallery opens."""

from importlib import resources

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL, TEXT
from kinelab.app.session import studying
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.theme import packed
from kinelab.physics import Scenario
from kinelab.physics.formats.sources import presets

THUMBNAILS = resources.files("kinelab.assets") / "thumbnails"
THUMBNAIL = (192, 108)  # in points; the files have twice the pixels
_GAP, _CAPTION, _WORDS = 10.0, 24.0, 2 * TEXT + 2
_MOST_COLUMNS = 4


def draw_presets(ui: UiContext, width: float) -> None:
    """The top bar's drop-down, which names the run."""
    lab = ui.lab
    assert lab.snapshot
    title = lab.tab.path.name if lab.tab.path else lab.snapshot.run.scenario.title
    imgui.set_next_window_size_constraints((0, 0), imgui.get_io().display_size)  # a list's are too tight
    if widgets.drop_down(ui, "presets", title[:80] or "Presets", max(width, 60)):
        _gallery(ui, title)
        imgui.end_combo()


def draw_thumbnail(ui: UiContext, name: str, corner: tuple[float, float], scale: float = 1.0) -> None:
    """A preset's, or a built-in scene's with its defaults. For any other name it is blank."""
    draw = imgui.get_window_draw_list()
    far = (corner[0] + scale * THUMBNAIL[0], corner[1] + scale * THUMBNAIL[1])
    if texture := ui.texture_of(THUMBNAILS / f"{name}.jpg"):
        draw.add_image_rounded(imgui.ImTextureRef(texture), corner, far, (0, 0), (1, 1), 0xFFFFFFFF, 5)
    else:
        draw.add_rect_filled(corner, far, packed(ui.theme.frame), 5)
        middle = ((corner[0] + far[0]) / 2 - TEXT, (corner[1] + far[1]) / 2 - TEXT)
        draw.add_text(ui.fonts.regular, 2 * TEXT, middle, packed(ui.theme.dim), icons.ICON_FA_CUBE)


def _choices(ui: UiContext) -> dict[str, Scenario]:
    scene, about = ui.lab.scene, "Every parameter at its default."
    defaults = Scenario(scene, title="The defaults", description=about, version=ui.lab.tab.scene.origin)
    return {"defaults": defaults} | {name: one for name, one in presets().items() if one.scene == scene}


def _gallery(ui: UiContext, title: str) -> None:
    choices, room, button = _choices(ui), imgui.get_io().display_size, ui.landmarks["presets"]
    step, top = THUMBNAIL[0] + _GAP, button.y + button.height + 4
    columns = max(min(len(choices), _MOST_COLUMNS, int((room.x - 50) // step)), 1)
    rows = -(-len(choices) // columns)
    tall = rows * (THUMBNAIL[1] + _CAPTION + imgui.get_style().item_spacing.y)
    height = max(min(tall, room.y - top - _WORDS - 50), 60)
    width = columns * step - _GAP + (imgui.get_style().scrollbar_size + 4) * (height < tall)
    chosen, described = None, next((one for one in choices.values() if one.title == title), None)
    imgui.begin_child("cards", (width, height))
    for index, (name, preset) in enumerate(choices.items()):
        if index % columns:
            imgui.same_line(0, _GAP)
        if _card(ui, name, preset, preset.title == title):
            chosen = preset
        described = preset if imgui.is_item_hovered() else described
    imgui.end_child()
    imgui.begin_child("words", (width, _WORDS * (1 if columns > 2 else 2)), 0, widgets.NO_SCROLL)
    widgets.paragraph(described.description if described else "Point at one to read about it.", ui.theme.dim)
    imgui.end_child()
    if chosen:
        studying.open_preset(ui.lab, chosen)
        imgui.close_current_popup()


def _card(ui: UiContext, name: str, preset: Scenario, is_open: bool) -> bool:
    (x, y), (width, height), draw = imgui.get_cursor_screen_pos(), THUMBNAIL, imgui.get_window_draw_list()
    clicked = imgui.invisible_button(name, (width, height + _CAPTION))
    ui.mark(f"preset:{name}")
    draw_thumbnail(ui, ui.lab.scene if name == "defaults" else name, (x, y))
    tint = packed(ui.theme.accent if is_open else ui.theme.text)
    if is_open or imgui.is_item_hovered():
        draw.add_rect((x + 1, y + 1), (x + width - 1, y + height - 1), tint, 5, thickness=2.5)
    draw.add_text(ui.fonts.regular, SMALL + 1, (x + 1, y + height + 4), tint, preset.title)
    return clicked
