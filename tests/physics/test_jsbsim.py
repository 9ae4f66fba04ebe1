"""JSBSim's aircraft, against JSBSim itself. KINELAB_ALL_AIRCRAFT=1 tries every one that it ships."""

import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from jsbsim_oracle import AIRCRAFT, copied, disagreements, settled, started, travels
from physics_support import ran
from pytest import approx

from kinelab.physics import InputError, Simulation, gear_report, land, open_vehicle, plan_tuning, tune
from kinelab.physics.formats.jsbsim.writer import contacts_text
from kinelab.physics.formats.vehicle_formats import read_vehicle_file

EXAMPLE = (Path(__file__).parents[2] / "examples" / "bushplane.xml").read_text(encoding="utf-8")
CHOSEN = ["737", "A320", "B17", "B747", "C130", "Concorde", "DHC6", "J3Cub", "X15", "c172p", "c172x", "f16"]
CANTED = '<orientation unit="DEG"> <roll>{}</roll> <pitch>-12</pitch> </orientation> <brake_group> {}'
DRAIN = '<drain_location unit="IN"> <x> 120 </x> </drain_location> <radius>20</radius>'
FORMS = {
    "plain": {},
    "canted": {"<brake_group> L": CANTED.format(-15, "L"), "<brake_group> R": CANTED.format(20, "R")},
    "square": {
        '<damping_coeff unit="LBS/FT/SEC"> 60': '<damping_coeff type="SQUARE" unit="N/M2/SEC2"> 900',
        '<damping_coeff unit="LBS/FT/SEC"> 100': '<damping_coeff type="SQUARE"> 70',
    },
    "square rebound": {'_rebound unit="LBS/FT/SEC"> 120': '_rebound type="SQUARE"> 90'},
    "metric": {
        'unit="LBS/FT"> 1500': 'unit="N/M"> 30000',
        '"IN"> <x> 262 </x> <y> 0 </y> <z> -14': '"M"> <x> 6.6 </x> <z> -.3',
    },
    "no units": {' unit="IN"': "", ' unit="LBS/FT"': "", ' unit="LBS"': ""},
    "a skid": {'"BOGEY" name="TAIL': '"STRUCTURE" name="TAIL'},
    "a drain": {"<capacity": f"{DRAIN} <capacity"},
}


def plane(folder, changes=(), text=EXAMPLE):
    for old, new in dict(changes).items():
        assert old in text
        text = text.replace(old, new)
    path = folder / "plane" / "plane.xml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def agrees(path, values, **how):
    truth = settled(path, values, **how)
    assert disagreements(gear_report(values), truth) == []
    return truth


@pytest.mark.parametrize("name", CHOSEN)
def test_an_aircraft_rests_as_in_jsbsim_before_and_after_tuning(name, tmp_path):
    file = read_vehicle_file(path := copied(name, tmp_path))
    values = file.scenario.values
    assert values["inertia"] == approx(agrees(path, values).inertia, rel=1e-6)
    tuned = {**values, **tune(values, travel := 0.8 * max(gear_report(values).depths))}
    file.rewrite(tuned).write()
    assert max(agrees(path, tuned).depths) == approx(travel, rel=0.01)


@pytest.mark.skipif("KINELAB_ALL_AIRCRAFT" not in os.environ, reason="takes a minute")
@pytest.mark.parametrize("name", AIRCRAFT)
def test_no_aircraft_is_silently_wrong(name, tmp_path):
    path = copied(name, tmp_path, bare=name != "F450")
    try:
        scenario = open_vehicle(path)
    except InputError as error:
        pytest.skip(str(error))
    report = gear_report(scenario.values)
    wrong = disagreements(report, settled(path, scenario.values, 60, 1200))
    assert not wrong or re.search("will tip over|will topple it", " ".join(report.warnings))


@pytest.mark.parametrize("form", FORMS)
def test_a_landing_goes_as_in_jsbsim(form, tmp_path):
    """Without friction, whose law differs."""
    path = plane(tmp_path, FORMS[form], re.sub(r"(?<=_friction> )[\d.]+", "0", EXAMPLE))
    scenario = open_vehicle(path)
    landing = land(scenario.values, sink_rate=1.5, pitch=9, roll=2, max_g=1e-3)
    fdm, theirs = started(path, {**landing.changes, "sink_rate": 1.5}, 5000), []
    for _ in range(7500):
        fdm.run()
        theirs.append(travels(fdm, 3))
    history = ran(scenario, 1.5, **landing.changes).history
    ours = np.column_stack([history[f"depth_{n}"][1:] for n in (1, 2, 3)])
    assert ours == approx(np.array(theirs)[49::50], abs=0.003)
    assert [leg.peak_travel for leg in landing.points[:3]] == approx(np.max(theirs, axis=0), rel=0.01)


@pytest.mark.parametrize("form", FORMS)
def test_each_form_rests_and_is_tuned_as_in_jsbsim(form, tmp_path):
    file = read_vehicle_file(path := plane(tmp_path, FORMS[form]))
    values = file.scenario.values
    assert values["inertia"] == approx(agrees(path, values, seconds=60).inertia, rel=1e-6)
    file.rewrite(tuned := {**values, **tune(values, 0.07)}).write()
    assert agrees(path, tuned, seconds=60).depths[:3] == approx([0.07] * 3, abs=3e-3)


@pytest.mark.parametrize(("fuel", "contents"), [(0, "0"), (1, "300")])
def test_empty_and_full_tanks_move_the_cg(fuel, contents, tmp_path):
    values = open_vehicle(plane(tmp_path, FORMS["a drain"]), fuel=fuel).values
    truth = agrees(
        plane(tmp_path, {**FORMS["a drain"], "120 </contents>": f"{contents} </contents>"}), values
    )
    assert gear_report(values).depths == approx(truth.depths, abs=1e-4)


def test_with_its_gear_up_it_lies_on_its_structure(tmp_path):
    springs = "<spring_coeff>9000</spring_coeff> <damping_coeff>500</damping_coeff>"
    belly = "".join(
        f'<contact type="STRUCTURE"><location><x>{x}</x><y>{y}</y><z>-30</z></location>{given}</contact>'
        for x, y, given in ((40, -20, springs), (40, 20, springs), (200, 0, springs), (90, 0, ""))
    )
    changes = {
        "<brake_group>": "<retractable>1</retractable> <brake_group>",
        "</ground_r": f"{belly}</ground_r",
    }
    scenario = open_vehicle(path := plane(tmp_path, changes), table="up")
    assert "gives no spring" in scenario.notes[0]
    report, final = gear_report(scenario.values), ran(scenario, 15).channels
    assert report.depths[:2] == (0, 0) == (final["depth_1"], final["depth_2"])
    agrees(path, scenario.values, rate=600)
    with pytest.raises(InputError, match="gear is up"):
        tune(scenario.values, 0.1)


def test_a_glider_leans_on_its_wing(tmp_path):
    values = open_vehicle(path := copied("sgs233", tmp_path)).values
    assert agrees(path, values).roll == approx(gear_report(values).roll, abs=0.05)
    assert "rests on its structure, at RIGHT_WING" in gear_report(values).warnings[0]


def test_only_the_numbers_that_moved_are_written_in_the_included_file(tmp_path):
    start, end = EXAMPLE.index("<ground_reactions>"), EXAMPLE.index("  <propulsion>")
    path = plane(tmp_path, text=f'{EXAMPLE[:start]}<ground_reactions file="Gear"/>{EXAMPLE[end:]}')
    before = f"<!-- Federbeine, über Maß -->\n{EXAMPLE[start:end]}".replace("\n", "\r\n").encode("cp1252")
    (gear := path.with_name("Gear.xml")).write_bytes(before)
    file, main = read_vehicle_file(path), path.read_bytes()
    values = file.scenario.values
    assert file.files == (path, gear) and str(file.point_origins[0]) == "Gear.xml, line 3"
    assert file.rewrite(values).edits == ()
    first, *others = values["points"]
    x, y, z = first.position
    moved = first._replace(position=(x, y, z - 0.0254), stiffness=2 * first.stiffness, mu=0.7)
    backups = file.rewrite({**values, "points": (moved, *others)}).write()
    expected = before.replace(b"-56", b"-57", 1).replace(b"1500", b"3000", 1).replace(b"0.8", b"0.7", 1)
    assert (gear.read_bytes(), backups[gear].read_bytes(), path.read_bytes()) == (expected, before, main)


@pytest.mark.parametrize("number", ["20<!-- was 18 -->00", "&tail;"])
def test_what_cannot_be_edited_is_given_to_paste(number, tmp_path):
    changes = {"> 2000 <": f"> {number} <", "<fdm_config": '<!DOCTYPE x [<!ENTITY tail "2000">]><fdm_config'}
    file = read_vehicle_file(path := plane(tmp_path, changes))
    values, before = file.scenario.values, path.read_bytes()
    with pytest.raises(InputError, match=r'(?s)line 49: the stiffness of TAIL_WHEEL.*"LBS/FT">4000<'):
        file.rewrite({**values, "stiffness_scale": 2}).write()
    fewer = {**values, "points": values["points"][:3], "struts": values["struts"][:3]}
    assert "added or removed" in file.rewrite(fewer).by_hand[0].cause and path.read_bytes() == before


@pytest.mark.parametrize("form", ["plain", "square", "square rebound", "a skid"])
def test_copied_contacts_come_back_the_same(form, tmp_path):
    values = open_vehicle(plane(tmp_path, FORMS[form])).values
    text = re.sub(r"(?s)<contact.*</contact>", contacts_text(values), EXAMPLE)
    back = open_vehicle(plane(tmp_path, text=text)).values
    for name, figures in (("points", slice(1, 5)), ("struts", slice(2, 5))):
        assert np.array([row[figures] for row in back[name]]) == approx(
            np.array([row[figures] for row in values[name]])
        )


def test_a_saved_aircraft_needs_no_xml(tmp_path):
    sim = ran(open_vehicle(plane(tmp_path, FORMS["square"])), 1)
    sim.save(tmp_path / "a.toml")
    shutil.rmtree(tmp_path / "plane")
    assert (
        ran(tmp_path / "a.toml", 1).channels == sim.channels
        and Simulation(tmp_path / "a.toml").params == sim.params
    )


def test_what_is_left_out_is_said(tmp_path):
    system = "<system><pure_gain><output>inertia/pointmass-weight-lbs</output></pure_gain></system>"
    others = '<system file="nowhere"/> <external_reactions><force/></external_reactions>'
    scenario = open_vehicle(plane(tmp_path, {"<aerodynamics/>": system + others, **FORMS["square"]}))
    said = " ".join((*scenario.notes, *plan_tuning(scenario.values, 0.1).warnings))
    for words in (
        "changes a point mass",
        "missed: nowhere",
        "<external_reactions>",
        "square-law",
        "different springs",
    ):
        assert words in said


SPRING = '<spring_coeff unit="LBS/FT"> 2000 </spring_coeff>'
STIFFENING = f"<product><v>-9</v>{'<p>gear/unit[2]/compression-ft</p>' * 2}</product>"


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (
            {"<fdm_config": '<!DOCTYPE x [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><fdm_config'},
            "entity 'b' is not expanded",
        ),
        (
            {"<fdm_config": '<!DOCTYPE x [<!ENTITY a SYSTEM "other.txt">]><fdm_config'},
            "entity 'a' is not expanded",
        ),
        ({"<fdm_config": '<!DOCTYPE x SYSTEM "other.dtd"><fdm_config', "1250": "12&a;50"}, "entity 'a'"),
        ({"<aerodynamics/>": "<a>" * 200}, "nested 100 deep"),
        ({"</metrics>": ""}, "not valid XML"),
        ({"fdm_config": "PropertyList"}, "whose root is <fdm_config>"),
        ({"1250": "1,250"}, "line 15: <emptywt> holds '1,250'"),
        ({'"LBS/FT"> 2000': '"LBS/IN"> 2000'}, "cannot be in 'LBS/IN'; use LBS/FT or N/M"),
        ({"> 2000": "> -2000"}, "stiffness is negative"),
        ({"120 </contents>": "400 </contents>"}, "between 0 and its <capacity>"),
        ({"<propulsion>": '<propulsion file="Tanks">'}, "'Tanks' was not found"),
        ({"<aerodynamics/>": "<buoyant_forces/>"}, "gas holds it up"),
        ({SPRING: "<strut_force><function><table/></function></strut_force>"}, "holds a <table>"),
        (
            {SPRING: f"<strut_force><function>{STIFFENING}</function></strut_force>"},
            "not a plain spring",
        ),
    ],
)
def test_refusals(changes, words, tmp_path):
    with pytest.raises(InputError, match=re.escape(words)):
        open_vehicle(plane(tmp_path, changes))
