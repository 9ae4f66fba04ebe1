"""A designer's figures, against the closed forms of a barge 60 m by 10 m by 10 m at a draft of 5 m."""

import math

import numpy as np
import pytest
from scipy.optimize import brentq

from kinelab.physics import Edit, InputError, Scenario, hydro
from kinelab.physics.analysis.hulls import afloat
from kinelab.physics.formats.scenario_file import read_scenario, write_scenario

MASS, KB, BM = 3000 * 1025, 2.5, 100 / 60
BARGE = {"hull_size": (60, 10, 10), "mass": MASS}
CONDITIONS = [
    {"name": "Light", "weights": [{"name": "hull", "mass": 2e6, "position": [30, 0, 3]}]},
    {"name": "Full load", "weights": [("hull", 2e6, (30, 0, 3)), ("cargo", 1e6, (33, 0.3, 4.5))]},
]


def barge(vcg=3, **given):
    return hydro("box", **BARGE, vcg=vcg, **given)


def arm(heel, vcg):
    """Up to 45° the sides are walls. Beyond, the square lies as it does at 90° less the heel."""
    angle = math.radians(min(heel, 90 - heel))
    about_the_middle = math.sin(angle) * (KB + BM - 5 + BM * math.tan(angle) ** 2 / 2)
    return about_the_middle * (1 if heel <= 45 else -1) + (5 - vcg) * math.sin(math.radians(heel))


def area(heel, vcg):
    cos = math.cos(math.radians(heel))
    return (KB + BM - vcg) * (1 - cos) + BM / 2 * (1 / cos + cos - 2)


def values(result):
    return {criterion.name: criterion.value for criterion in result.criteria}


def test_the_criteria_and_their_margins():
    result, heels = barge(), np.linspace(30, 90, 6001)
    arms = [arm(heel, 3) for heel in heels]
    areas = [area(30, 3), area(40, 3), area(40, 3) - area(30, 3)]
    found = values(result)
    assert found.pop("peak_heel") == pytest.approx(heels[np.argmax(arms)], abs=0.02)
    assert list(found.values()) == pytest.approx([*areas, max(arms), KB + BM - 3], abs=1e-5)
    assert [criterion.least for criterion in result.criteria] == [0.055, 0.09, 0.03, 0.2, 25, 0.15]
    assert result.criteria[0].margin == pytest.approx(areas[0] - 0.055, abs=1e-5) and result.passes
    assert (result.largest_arm, result.vanishing_angle) == pytest.approx((max(arms), 180), abs=1e-5)


def test_the_highest_cg_that_passes():
    highest = brentq(lambda vcg: area(30, vcg) - 0.055, 0, 5)
    assert [barge(vcg).highest_cg for vcg in (1, 4.1)] == pytest.approx([highest] * 2, abs=1e-4)
    failing = barge(highest + 0.001)
    assert barge(highest - 0.001).passes and not failing.passes
    assert [criterion.name for criterion in failing.criteria if not criterion.passes] == ["area_to_30"]


def test_the_highest_cg_of_a_trimmed_and_listing_boat_is_where_it_fails():
    boat = {"mass": 9000, "lcg": 3.6, "tcg": 0.02}
    highest = hydro("boat", **boat, vcg=0.3).highest_cg
    assert [hydro("boat", **boat, vcg=highest + step).passes for step in (-5e-4, 5e-4)] == [True, False]


def test_an_opening_ends_the_curve():
    """The waterline of a half-sunk square goes through its middle."""
    openings = [("vent", (30, 4, 5 + 4 * math.tan(math.radians(35.5)))), ("mast", (30, 0, 30))]
    result = barge(openings=openings)
    assert result.openings[0] == ("vent", pytest.approx(35.5, abs=1e-3), "port")
    assert (result.openings[1].heel, result.flooding_angle) == pytest.approx((90, 35.5), abs=1e-3)
    expected = [area(30, 3), area(35.5, 3), area(35.5, 3) - area(30, 3), arm(35.5, 3), 35.5, KB + BM - 3]
    assert list(values(result).values()) == pytest.approx(expected, abs=1e-4, rel=1e-4)
    assert result.highest_cg == pytest.approx(brentq(lambda z: area(35.5, z) - 0.09, 0, 5), abs=2e-4)


def test_an_opening_that_floods_early_fails_at_any_cg():
    result = barge(openings=[("scuttle", (30, -5, 6))])
    assert result.flooding_angle == pytest.approx(math.degrees(math.atan(0.2)), abs=1e-3)
    assert result.passes is False and result.highest_cg is None and values(result)["area_30_to_40"] == 0
    assert barge(openings=[("seacock", (30, 0, 0))]).flooding_angle == 0


def test_drafts_trim_and_freeboard():
    level, trimmed, listing = barge(), barge(lcg=32), barge(tcg=0.1)
    assert (level.draft_aft, level.draft_fore, level.freeboard) == pytest.approx((5, 5, 5))
    assert level.cg == (30, 0, 3) and level.gm_longitudinal == pytest.approx(KB + 60 - 3)
    slope = brentq(lambda t: t * (KB + 60 - 3 + 30 * t**2) - 2, 0, 1)
    assert (trimmed.draft_aft, trimmed.draft_fore) == pytest.approx((5 - 30 * slope, 5 + 30 * slope))
    assert trimmed.trim == pytest.approx(math.degrees(math.atan(slope)))
    heel = math.radians(brentq(lambda heel: arm(heel, 3) - 0.1 * math.cos(math.radians(heel)), 0, 20))
    assert listing.freeboard == pytest.approx(5 * math.cos(heel) - 5 * math.sin(heel))


def test_the_vanishing_angle():
    result = hydro("box", vcg=0.6)
    assert hydro("box", vcg=0.6, angles=[result.vanishing_angle]).curve[0].gz == pytest.approx(0, abs=1e-4)
    assert 60 < result.vanishing_angle < 90


def test_weights_make_the_mass_and_the_cg():
    weights = [*CONDITIONS[1]["weights"], ("old crane", -5e5, (30, 0, 6))]
    result = hydro("box", hull_size=(60, 10, 10), weights=weights)
    assert (result.mass, *result.cg) == pytest.approx((2.5e6, 31.2, 0.12, 3))


def test_a_scenario_keeps_its_conditions_and_openings(tmp_path):
    scenario = afloat({"hull": "box"}, **BARGE, conditions=CONDITIONS, openings=[("vent", (30, 4, 8))])
    write_scenario(scenario, tmp_path / "barge.toml")
    assert read_scenario(tmp_path / "barge.toml").values == scenario.values
    result = hydro(tmp_path / "barge.toml", condition=" full LOAD")
    assert (result.mass, *result.cg) == pytest.approx((3e6, 31, 0.1, 3.5))
    assert result.condition == "Full load" and result.openings[0].name == "vent"
    assert hydro(scenario).condition is None
    with pytest.raises(InputError, match="did you mean 'Light'"):
        hydro(scenario, condition="ligt")


def test_edits_that_are_left_out_are_named():
    scenario = Scenario("splashdown", edits=(Edit(100, {"cg_offset": (0, 0, 0.6)}),))
    assert "edits of cg_offset are left out" in hydro(scenario).notes[0]


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"mass": 1, "weights": [("a", 1, (0, 0, 0))]}, "keep one"),
        ({"cg": (0, 0, 0), "vcg": 1}, "keep one"),
        ({"weights": []}, "sum must be positive"),
        ({"weights": [("a", "9,3", (0, 0, 0))]}, "weight 1: mass.*comma"),
        ({"weights": [{"name": "a", "kg": 1}]}, "needs name, mass, position, and has name, kg"),
        ({"openings": [("a", (0, math.nan, 0))]}, "opening 1: position.y"),
        ({"openings": [(3, (0, 0, 0))]}, "name must be text"),
        ({"openings": [("a", (0, 0, 0))] * 201}, "limit is 200"),
        ({"conditions": CONDITIONS[:1] * 2}, "two conditions"),
        ({"conditions": "Light"}, "list of tables"),
        ({"condition": "Light"}, "name a scenario"),
    ],
)
def test_refusals(given, complaint):
    with pytest.raises(InputError, match=complaint):
        hydro(**given)
