"""What the side panels show of a vehicle on its springs: its pages, and the sliders that come first."""

from collections.abc import Mapping

from kinelab.app.views.view import Offer, Page
from kinelab.physics.spec.params import Values

INVITATION = "Try it: drag Damping scale down, and watch the plots ring."
_BENCHES = "kinelab.app.ui.workbenches"
PAGES = (
    Page(
        "left",
        "Gear",
        f"{_BENCHES}.gear:draw_gear",
        "Open an Orbiter vessel or a JSBSim aircraft, tune its points, and take it back.",
        (
            Offer("Tune the supports", "Solves the stiffness and damping of a vessel's or a car's gear."),
            Offer("Write it back…", "Changes the numbers in a vehicle's own file, once one is open."),
            Offer("Copy Lua", "The table of points for Orbiter, unless the vehicle is JSBSim's."),
            Offer("Copy C++", "The table of points for Orbiter, unless the vehicle is JSBSim's."),
            Offer("Copy XML", "The contacts of a JSBSim aircraft, once one is open."),
        ),
        sets=(
            *("vehicle", "points", "struts", "datum", "fuel_places", "file_length", "file_force", "up_axis"),
            *("mesh_file", "mesh_scale", "mesh_offset", "mesh_axes", "lowered"),
        ),
    ),
    Page(
        "left",
        "Landing",
        f"{_BENCHES}.landing:draw_landing",
        "What the gear bears at a sink rate, and the hardest landing that it survives.",
        (
            Offer("Play the landing", "Starts the run at the first touch."),
            Offer("What it must survive", "The limits on g, travel and load.", folded=True),
        ),
        sets=("fine_steps",),
    ),
    Page(
        "right",
        "Rest",
        f"{_BENCHES}.rest:draw_rest",
        "How it stands: each point's sag and load, and the natural frequencies.",
        sets=("gear_up",),
    ),
    Page(
        "right",
        "Response",
        f"{_BENCHES}.response:draw_response",
        "Resonance curves: heave, pitch and roll against frequency or speed, on a sine road.",
        (
            Offer("Put the axles in step", "Sets the crests a wheelbase apart, if they are not."),
            Offer("Export the curves…", "The response, as CSV or a plot."),
        ),
    ),
)

# Those that the road on show has no use for are left out, as always.
_ROAD = "road cruise_speed bump_height bump_spacing road_class"
_ROAD += " profile_file terrain_file terrain_size terrain_height"


def first_params(values: Values) -> str:
    law = "contact_law" * (values["vehicle"] == "custom")
    return f"stiffness_scale damping_scale mass {law} {_ROAD}"


def first_outcomes(values: Values) -> str:
    ride = "comfort load_variation suspension_travel steady_amplitude peak_g"
    return "" if values["road"] == "ridges" else ride


def option_titles(values: Values) -> Mapping[str, Mapping[str, str]]:
    flat = values["road"] == "ridges" and not values["bump_height"]
    return {"road": {"ridges": "Flat, or ridges"}} if flat else {}
