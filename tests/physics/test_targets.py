"""Targets that follow waypoints or a CSV track, or are flown by hand, in both flying scenes."""

import math

import numpy as np
import pytest
from physics_support import ran, whole_history, xyz
from pytest import approx

from kinelab.physics import InputError, Simulation
from kinelab.physics.formats.track import read_track

# In each, the target starts at (0, 400, 900) and is never hit.
UNHARMED = {"guidance": "off", "launch_heading": 180, "target_position": (0, 400, 900)}
BASES = {"missile": UNHARMED | {"target_velocity": (0, 120, 0)}, "dogfight": {}}
SQUARE = ((0, 1400, 1000), (1000, 1400, 1100), (1000, 400, 900))
both = pytest.mark.parametrize("scene", BASES)


def flown(scene, seconds, **params):
    return ran(scene, seconds, **BASES[scene] | params)


def track(tmp_path, text):
    path = tmp_path / "track.csv"
    path.write_text(text, encoding="utf-8")
    return path


def helix(times):
    return np.column_stack([500 * np.sin(times / 5), 500 * np.cos(times / 5), 800 + 10 * times])


def table(heading, *columns):
    return "\n".join([heading, *(",".join(map(repr, row)) for row in np.column_stack(columns).tolist())])


@both
def test_waypoints_are_flown_through_in_order_at_the_speed_and_round_again(scene):
    sim = flown(scene, 60, target_path="waypoints", waypoints=SQUARE, target_speed=100)
    path = xyz(sim, "target_")
    gaps = np.linalg.norm(path[100:5000, None] - [*SQUARE, (0, 400, 900)], axis=2)
    assert gaps.min(axis=0).max() < 0.51  # half a tick's flight
    assert list(gaps.argmin(axis=0)) == sorted(gaps.argmin(axis=0))
    assert np.linalg.norm(np.diff(path, axis=0), axis=1) == approx(1, rel=1e-4)
    assert xyz(sim, "target_v")[1:-1] == approx(np.gradient(path, 0.01, axis=0)[1:-1], abs=0.01)


@both
def test_an_open_route_runs_straight_on(scene):
    sim = flown(scene, 10, target_path="waypoints", waypoints="300,800,900", waypoints_loop=False)
    assert xyz(sim, "target_")[-1] == approx((720, 1360, 900))


@both
@pytest.mark.parametrize("waypoints", [[(0, 900, 900)], [SQUARE[0], SQUARE[0], (0, 400, 900)]])
def test_a_route_that_doubles_back_or_repeats_a_place_never_jumps(scene, waypoints):
    path = xyz(flown(scene, 30, target_path="waypoints", waypoints=waypoints), "target_")
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).max() < 1.5 * 1.2


@both
@pytest.mark.parametrize(
    "params", [{"target_path": "track"}, {"target_path": "waypoints", "waypoints": "0,400,900"}]
)
def test_with_no_route_the_target_flies_straight_and_says_so(scene, params):
    with pytest.warns(UserWarning, match="so the target flies straight"):
        assert xyz(flown(scene, 10, **params), "target_")[-1] == approx((0, 1600, 900))


@pytest.mark.parametrize(("value", "cause"), [([], "1 to 100 places"), ([(1, 2, 3), (1, 2)], "place 2 of")])
def test_bad_waypoints_are_refused(value, cause):
    with pytest.raises(InputError, match=cause):
        Simulation("missile", waypoints=value)


@both
def test_a_timed_track_is_flown_to_its_times(scene, tmp_path):
    times = np.arange(0, 20.1, 0.25)
    file = track(tmp_path, table("time (s),x,y,z", times + 50, helix(times)))
    sim = flown(scene, 20, track_file=file, track_place="as_written")
    assert xyz(sim, "target_") == approx(helix(sim.history["time"]), abs=0.01)


def test_the_dogfight_moves_and_turns_a_track_to_set_out_ahead_of_the_chaser(tmp_path):
    sim = ran("dogfight", 20, track_file=track(tmp_path, "t (s),x,y,z\n0,50,70,10\n10,-950,70,60\n"))
    assert xyz(sim, "target_")[-1] == approx((0, 2400, 1000))
    assert not sim.events


def test_a_live_change_of_course_joins_the_route_without_a_jump():
    sim = ran("dogfight", 8, waypoints=SQUARE)
    sim.set(target_path="waypoints")
    sim.advance(60)
    path = xyz(sim, "target_")
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).max() <= 1.5 * 1.2 + 1e-3
    assert np.linalg.norm(path[-4000:, None] - SQUARE, axis=2).min(axis=0).max() < 0.7


@both
def test_the_stick_turns_climbs_and_speeds_the_target(scene):
    sim = flown(scene, 4.5, target_path="keys", target_stick_yaw=0.5)
    assert xyz(sim, "target_v")[-1] == approx((120, 0, 0), abs=1e-6)
    sim.set(target_stick_yaw=0, target_stick_pitch=1)
    sim.advance(0.75)
    sim.set(target_stick_pitch=0, target_throttle=1)
    sim.advance(20)
    assert xyz(sim, "target_v")[-1] == approx((180 * math.cos(math.pi / 6), 0, 90), abs=1e-3)
    assert xyz(flown(scene, 30, target_path="keys", target_stick_pitch=-1), "target_")[:, 2].min() > -0.01


@both
@pytest.mark.parametrize("path", ["waypoints", "track", "keys"])
def test_each_course_is_saved_and_replays_to_the_bit(scene, path, tmp_path):
    file = {"track_file": track(tmp_path, table("x,y,z", SQUARE))} if path == "track" else {}
    sim = flown(scene, 2, target_path=path, waypoints=SQUARE, **file)
    sim.set(target_stick_yaw=0.3, target_speed=90)
    sim.advance(3)
    sim.save(tmp_path / "run.toml")
    assert np.array_equal(whole_history(ran(tmp_path / "run.toml", 5)), whole_history(sim))


# Each goes from (100, 200, 300) to (400, 600, 300) in 5 s.
TRACKS = {
    "plain": ("time (s),x,y,z\n0,100,200,300\n5,400,600,300\n", "z_up"),
    "spreadsheet": ("My flight;;;\nZeit [ms];X [km];Y [km];Z [m]\n0;0,1;0,2;300\n5000;0,4;0,6;300\n", "z_up"),
    "newest first": ("t_s\tNorth\tEast\tDown\n7\t600\t400\t-300\n2\t200\t100\t-300\n", "z_up"),
    "clock": ("when,pos_x,pos_y,pos_z\n10:59:58,100,200,300\n11:00:03,400,600,300\n", "z_up"),
    "no headings": ("0 100 200 300\n1 NaN 5 5\n5 400 600 300\n", "z_up"),
    "no units": ("time,x,y,z\n-,-,-,-\n0,100,200,300\n5,400,600,300\n", "z_up"),
    "days": ("time (days),x,y,z\n45376.5,100,200,300\n45376.50005787037,400,600,300\n", "z_up"),
    "our own": ("time,x,y,z,target_x,target_y,target_z\n0,1,1,1,100,200,300\n5,2,2,2,400,600,300\n", "z_up"),
    "unity": ("Time,position.x,position.y,position.z\n0,100,300,200\n5,400,300,600\n", "unity"),
    "unreal": ("Time,LocationX,LocationY,LocationZ\n0,20000,10000,30000\n5,60000,40000,30000\n", "unreal"),
}


@pytest.mark.filterwarnings("ignore:track.csv")
@pytest.mark.parametrize("form", TRACKS)
def test_tracks_as_people_save_them(form, tmp_path):
    text, axes = TRACKS[form]
    sim = flown("missile", 5, track_file=track(tmp_path, text), track_axes=axes)
    assert xyz(sim, "target_")[[0, 250, 500]] == approx(np.linspace((100, 200, 300), (400, 600, 300), 3))


def test_latitude_and_longitude_become_metres(tmp_path):
    """At 45°, a degree of WGS 84 is 111,132 m to the north and 78,847 m to the east."""
    file = track(
        tmp_path, "Latitude,Longitude,Altitude (ft)\n45,179.995,1000\n45.01,179.995,0\n45,-179.995,0\n"
    )
    assert read_track(file).places == approx(
        np.array([(0, 0, 304.8), (0, 1111.32, 0), (788.47, 0, 0)]), abs=0.06
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("t,x,y\n0,1,2\n1,2,3\n", "needs columns headed x, y and z"),
        ("t,x,y,z\n0,1,2,3\n", "at least two whole rows"),
        ("t,x,y,z\n0,1,2,3\n2,2,3,4\n1,5,5,5\n", "line 4: the time goes back"),
        ("t,x,y,z\n0,1,2,3\n0,9,9,9\n1,5,5,5\n", "line 3: it has two places at one time"),
        ("timestamp,x,y,z\n1700000000000,1,2,3\n1700000000100,2,3,4\n", "the unit of timestamp is unclear"),
        ("time,x,y,z\n25 mai 2024 10:00:00,1,2,3\n25 mai 2024 10:00:05,2,3,4\n", "time cannot be read"),
        ("time,x,y,z\n45376.41667,0,0,9\n45376.41673,0,600,9\n", "a spreadsheet's dates"),
        ("x (kg),y,z\n1,2,3\n2,3,4\n", "x is in kg"),
        ("x,y,z\n1,2,3\n2,3e9,4\n", "line 3: this place is over"),
        ("x;y;z\n1,234;2;3\n2,345;3;4\n", "two readings; write its numbers with decimal points"),
        ("lat,lon,alt\n4512.3,700,3\n4512.4,700,4\n", "decimal degrees"),
    ],
)
def test_bad_tracks_are_refused_with_the_cause(text, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        Simulation("dogfight", track_file=track(tmp_path, text))
