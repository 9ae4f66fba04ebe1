"""What the side panels show of a hull: its pages, and the sliders that come first."""

from bisect import bisect_left
from collections.abc import Mapping

from kinelab.app.views.view import Offer, Page
from kinelab.physics.spec.params import Values

INVITATION = "Try it: raise the CG offset's z and press R, until the module ends upside down."
_BENCHES = "kinelab.app.ui.workbenches"
PAGES = (
    Page(
        "left",
        "Hull",
        f"{_BENCHES}.hull:draw_hull",
        "Choose a box, a boat or your own mesh, and its weight.",
        (Offer("Units, axes and repair…", "Changes how a hull's mesh is read, once one is open."),),
        sets=("Your hull",),
    ),
    Page(
        "left",
        "Loading",
        f"{_BENCHES}.loading:draw_loading",
        "The weights on board, and their CG as a designer measures it.",
        (
            Offer("Loading conditions", "Lists of weights, each kept under a name.", folded=True),
            Offer("Openings", "Hatches and vents, where a heeled boat would flood.", folded=True),
        ),
        sets=("Loading",),
    ),
    Page(
        "right",
        "Stability",
        f"{_BENCHES}.stability:draw_stability",
        "Whether it floats upright or capsizes: righting arms (GZ), the metacentric height and every rest.",
        (
            Offer("IMO criteria", "Checks a boat against the 2008 Intact Stability Code.", folded=True),
            Offer("Drafts and range", "Freeboard, trim and the range of stability.", folded=True),
            Offer("Export the curve…", "The righting arms, as CSV."),
        ),
    ),
    Page(
        "right",
        "Response",
        f"{_BENCHES}.response:draw_in_waves",
        "Resonance curves (RAOs): heave, pitch and roll against the waves' period or frequency.",
        (Offer("Export the curves…", "The response, as CSV or a plot, once the water is real."),),
    ),
)

# The WMO's sea states: each one's name, and the top of its band of significant heights (m).
_STATES = {"rippled": 0.1, "smooth": 0.5, "slight": 1.25, "moderate": 2.5, "rough": 4, "very rough": 6}
_STATES |= {"high": 9, "very high": 14}
_STATE_TITLES = {str(number): f"{number}, {name}" for number, name in enumerate(_STATES, start=1)}
_TOPS = list(_STATES.values())


def first_params(values: Values) -> str:
    if values["water_model"] != "real":
        return ""
    waves = "" if values["sea"] == "calm" else "wave_height wave_period"
    return f"water_model mass cg_offset sea_state sea {waves} wind"


def option_titles(values: Values) -> Mapping[str, Mapping[str, str]]:
    """A sea that the sliders have set still has a state, by its height."""
    own = "Custom"
    if values["sea"] == "calm" or not values["wave_height"]:
        own = "0, glassy"
    elif values["sea"] == "jonswap":
        own = f"About {bisect_left(_TOPS, values['wave_height']) + 1}"
    return {"sea_state": {"none": own if values["sea_state"] == "none" else "Custom", **_STATE_TITLES}}
