"""The Race page: each guidance law against the present target, in figures and as pinned runs."""

import math
from dataclasses import replace

from imgui_bundle import imgui

from kinelab.app.frames.painter import SMALL
from kinelab.app.live.rerun import split
from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.parameters import named_controls
from kinelab.app.views.aids import distance_text
from kinelab.app.wording.labels import label_for
from kinelab.physics import InputError, Scenario, Simulation
from kinelab.physics.study import MOST_PINS, PIN_COLOURS, Pin

LAWS = ("pursuit", "lead", "proportional")
_LONGEST = 120  # s


def with_law(scenario: Scenario, law: str) -> Scenario:
    """The same run, but for the law, which holds throughout."""
    run = Scenario(scenario.scene, scenario.params, split(scenario.edits, ["guidance"])[0])
    return run.with_params({"guidance": law})


def results(scenario: Scenario) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for law in LAWS:
        sim = Simulation(with_law(scenario, law))
        while sim.time < _LONGEST and not sim.scene.is_over(sim.channels):
            sim.advance(10)
        outcomes = sim.outcomes
        time, miss = outcomes["time_to_hit"], distance_text(outcomes["miss_distance"])
        hit = f"{time:.2f} s" if math.isfinite(time) else "no"
        rows.append((label_for(law), hit, miss, f"{outcomes['steering_effort']:.0f} m/s"))
    return rows


def draw_race(ui: UiContext) -> None:
    assert ui.lab.snapshot
    widgets.paragraph(f"Each law against this target, for up to {_LONGEST} s.", ui.theme.dim, SMALL + 1)
    rows = ui.answer(results, with_law(ui.lab.snapshot.run.scenario, LAWS[0]))
    if imgui.begin_table("race", 4, imgui.TableFlags_.sizing_stretch_prop):
        for number, row in enumerate([("Law", "Hit", "Closest", "Effort"), *(rows or ())]):
            for cell in row:
                imgui.table_next_column()
                imgui.text_colored(ui.theme.text if number else ui.theme.dim, cell)
        imgui.end_table()
    if pins_are_outdated(ui.lab.scenario()):
        widgets.warning(ui, "The pins flew with other settings than this run. Race them again.")
    if widgets.button(ui, "Race the three laws", "Pins the other two, and plays from the start.", width=-1):
        with ui.reporting():
            _race(ui)
    named_controls(
        ui, "guidance navigation_gain guidance_gain max_steering steering_lag field_of_view fly_out"
    )


def pins_are_outdated(shown: Scenario) -> bool:
    """Whether the pins of a race differ from the run in more than their law."""
    pinned = [pin.scenario for pin in shown.study.pins or () if pin.name in map(label_for, LAWS)]
    return any(_but_for_the_law(other) != _but_for_the_law(shown) for other in pinned)


def _but_for_the_law(scenario: Scenario) -> object:
    return {**scenario.values, "guidance": None}, split(scenario.edits, ["guidance"])[0]


def _race(ui: UiContext) -> None:
    """The pins of an earlier race give way, and the user's own stay."""
    shown, own = ui.lab.scenario(), ui.lab.values["guidance"]
    own = own if own in LAWS else LAWS[0]
    others = [law for law in LAWS if law != own]
    kept = [pin for pin in shown.study.pins or () if pin.name not in map(label_for, LAWS)]
    if len(kept) + len(others) > MOST_PINS:
        raise InputError(f"a race needs {len(others)} of the {MOST_PINS} pins; remove some on the Plots page")
    free = (colour for colour in PIN_COLOURS if colour not in [pin.colour for pin in kept])
    pins = [Pin(with_law(shown, law), next(free), label_for(law)) for law in others]
    run, study = with_law(shown, own), replace(shown.study, pins=(*kept, *pins))
    ui.lab.open(replace(shown, params=run.params, edits=run.edits, time=None, study=study), unsaved=True)
