"""All that the palette offers, gathered from the same declarations as the menus and the pages."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from kinelab.app.frames.camera import MODE_LABELS
from kinelab.app.session import documents, studying
from kinelab.app.session.settings import CHOICES
from kinelab.app.ui import opening, pointing, widgets
from kinelab.app.ui.actions import ACTIONS, perform
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.help import Help
from kinelab.app.ui.pages import pages_of
from kinelab.app.ui.palette.entry import Entry
from kinelab.app.ui.palette.parameter_entries import Place, ask_what_is_unsure, parameter_entries
from kinelab.app.views import get_view
from kinelab.app.views.view import Offer, Page
from kinelab.app.wording.labels import label_for
from kinelab.physics import SCENE_NAMES, Scenario
from kinelab.physics.formats.sources import presets
from kinelab.physics.scenes import get_scene, scene_names

_ELSEWHERE = -0.45  # the standing of what belongs to another scene
_ODDS = "Gives a value a ± spread, and shows the chance of each outcome over many runs."


def every_entry(ui: UiContext) -> list[Entry]:
    """In the order in which they are listed before anything is typed."""
    here, *others = _places(ui)
    odds = Entry("action", "Find the odds…", partial(ask_what_is_unsure, ui, here), "", _ODDS, "monte carlo")
    entries = [*_presets(ui, here), *_pages(ui, here), odds, *_actions(ui), *parameter_entries(ui, here)]
    entries += [*_view_options(ui), *_files(ui)]
    for place in others:
        name = label_for(place.scene.name)
        entries += [
            replace(
                entry,
                note=f"in {name}",
                others=f"{entry.others} {name}",
                standing=entry.standing + _ELSEWHERE,
            )
            for entry in (*_presets(ui, place), *_pages(ui, place), *parameter_entries(ui, place))
        ]
    return entries


def _places(ui: UiContext) -> Iterator[Place]:
    lab = ui.lab
    yield Place(lab.scene, lab.tab.scene, lab.tab.view, lab.values)
    for key in dict.fromkeys((*SCENE_NAMES, *lab.tabs)):
        if key in lab.tabs and key != lab.scene:
            tab, run = lab.tabs[key], lab.tabs[key].draft.scenario
            edited = {name: value for edit in run.edits for name, value in edit.changes.items()}
            yield Place(key, tab.scene, tab.view, {**run.values, **edited})
        elif key != lab.scene:
            yield Place(key, get_scene(key), get_view(key), get_scene(key).params.defaults)


def _action(title: str, run: Callable[[], object], note: str = "", others: str = "") -> Entry:
    def act() -> None:
        run()

    return Entry("action", title, act, note, others=others)


def _actions(ui: UiContext) -> Iterator[Entry]:
    for name, action in ACTIONS.items():
        if name != "search":
            keys = widgets.local_keys(action.keys[0]) if action.keys else ""
            entry = _action(action.label, partial(perform, ui, name), keys, f"{name} {action.others}")
            yield replace(entry, help=f"{get_scene(name).summary}.") if name in SCENE_NAMES else entry
    yield _action("Keys and mouse", lambda: ui.ask(Help()), "F1", "help shortcuts")


def _presets(ui: UiContext, place: Place) -> Iterator[Entry]:
    for name, preset in presets().items():
        if preset.scene == place.key:
            run = partial(studying.open_preset, ui.lab, preset)
            yield Entry(
                "preset", preset.title, run, "preset", preset.description, f"{name} preset", picture=name
            )
    defaults = Scenario(place.key, title="The defaults", version=place.scene.origin)
    run = partial(studying.open_preset, ui.lab, defaults)
    yield Entry(
        "preset",
        defaults.title,
        run,
        "preset",
        f"{place.scene.summary}.",
        "reset new preset",
        picture=place.key,
    )


def _pages(ui: UiContext, place: Place) -> Iterator[Entry]:
    pages = pages_of(place.view) if place.key == ui.lab.scene else place.view.pages
    for page in pages:
        go = partial(pointing.turn_to, ui, place.key, page)
        yield Entry("page", page.title, go, "page", page.help, "page", 0.05)
    for page in pages:
        for offer in page.offers:
            take = partial(_take_offer, ui, place.key, page, offer)
            kind = "page" if offer.folded else "action"
            yield Entry(kind, offer.label, take, f"{page.title} page", offer.help, page.title)


def _take_offer(ui: UiContext, scene: str, page: Page, offer: Offer) -> None:
    pointing.turn_to(ui, scene, page, offer.label * offer.folded)
    absent = f"“{offer.label}” does not apply yet. {offer.help}"
    pointing.point_to(ui, scene, page, offer.label, absent, partial(setattr, ui, "pressing", offer.label))


def _view_options(ui: UiContext) -> Iterator[Entry]:
    lab, settings, camera = ui.lab, ui.lab.settings, ui.lab.tab.camera
    for mode in camera.modes:
        yield _action(f"Camera: {MODE_LABELS[mode]}", partial(camera.set_mode, mode), others=f"{mode} view")
    for overlay in lab.tab.view.overlays:
        shown = overlay.name in lab.overlays()
        switch = partial(settings.switches.__setitem__, f"{lab.scene}.{overlay.name}", not shown)
        yield _action(f"{'Hide' if shown else 'Show'}: {overlay.label}", switch, others="show hide overlay")
    switch = partial(setattr, settings, "forecast", not settings.forecast)
    yield _action(f"{'Hide' if settings.forecast else 'Show'}: Forecast", switch, others="show hide future")
    for setting in ("theme", "quality"):
        for option in CHOICES[setting]:
            note = "in force" * (getattr(settings, setting) == option)
            title = f"{label_for(setting)}: {label_for(option)}"
            yield _action(title, partial(setattr, settings, setting, option), note, "mode graphics")


def _files(ui: UiContext) -> Iterator[Entry]:
    lab = ui.lab
    for key, tab in lab.tabs.items():
        if key not in SCENE_NAMES:
            yield Entry("file", label_for(tab.scene.name), partial(lab.switch, key), "scene", key, "scene")
    for name in scene_names():
        if name not in (*SCENE_NAMES, *lab.tabs):
            yield Entry(
                "file", label_for(name), partial(documents.open_installed, lab, name), "installed scene"
            )
    for path in map(Path, lab.settings.recent):
        yield Entry("file", path.name, partial(opening.open_file, ui, path), "recent", str(path), "recent")
    for path in lab.set_aside.copies:
        restore = partial(documents.restore, lab, path)
        yield Entry(
            "file", documents.describe_unsaved(path), restore, "unsaved run", others="unsaved recover"
        )
