"""Runs JSBSim itself, on copies of its aircraft that open no socket and write no file."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

os.environ["JSBSIM_DEBUG"] = "0"
import jsbsim

ROOT = Path(jsbsim.get_default_root_dir())
AIRCRAFT = sorted(
    folder.name for folder in (ROOT / "aircraft").iterdir() if (folder / f"{folder.name}.xml").is_file()
)
FOOT, POUND = 0.3048, 0.45359237
_LATITUDE = 50.0  # where gravity is 9.81 m/s²


class Settled(NamedTuple):
    mass: float
    depths: list[float]
    pitch: float
    roll: float
    inertia: list[float]  # over mass


def copied(name, folder, bare=False):
    """A `bare` copy keeps only its masses and contacts, for an aircraft that JSBSim cannot run alone."""
    shutil.copytree(ROOT / "aircraft" / name, folder / name)
    path = folder / name / f"{name}.xml"
    tree = ElementTree.parse(path)
    for element in [child for child in tree.getroot() if child.tag in ("input", "output")]:
        tree.getroot().remove(element)
    for section in list(tree.getroot()) if bare else ():
        if section.tag in ("propulsion", "aerodynamics"):
            section[:] = section.findall("tank")
            section.attrib.clear()
        elif section.tag not in ("metrics", "mass_balance", "ground_reactions"):
            tree.getroot().remove(section)
    tree.write(path)
    return path


def started(path, start, rate=120):
    """With the CG at `height`, in metres, at `pitch` and `roll`, and falling at `sink_rate`."""
    assert not [
        child for child in ElementTree.parse(path).getroot() if child.tag in ("input", "output", "child")
    ]
    fdm = jsbsim.FGFDMExec(str(ROOT))
    fdm.set_aircraft_path(str(path.parents[1]))
    if not fdm.load_model(path.stem):
        raise RuntimeError(f"JSBSim cannot load {path.name}")
    fdm.set_dt(1 / rate)
    fdm["ic/lat-geod-deg"], fdm["ic/h-agl-ft"] = _LATITUDE, start["height"] / FOOT
    fdm["ic/theta-deg"], fdm["ic/phi-deg"] = start["pitch"], start["roll"]
    fdm["ic/vd-fps"] = start.get("sink_rate", 0) / FOOT
    if start.get("gear_up"):
        fdm["gear/gear-cmd-norm"] = fdm["gear/gear-pos-norm"] = 0
    fdm.run_ic()
    return fdm


def travels(fdm, count=None):
    manager = fdm.get_property_manager()
    names = (
        next(
            name
            for kind in ("gear", "contact")
            if manager.hasNode(name := f"{kind}/unit[{n}]/compression-ft")
        )
        for n in range(count or int(fdm["gear/num-units"]))
    )
    return [fdm[name] * FOOT for name in names]


def settled(path, start, seconds=30, rate=120):
    fdm = started(path, start, rate)
    for _ in range(seconds * rate):
        fdm.run()
    inertia = [fdm[f"inertia/i{a}{a}-slugs_ft2"] * FOOT**2 / fdm["inertia/mass-slugs"] for a in "xyz"]
    mass = fdm["inertia/weight-lbs"] * POUND
    return Settled(mass, travels(fdm), fdm["attitude/theta-deg"], fdm["attitude/phi-deg"], inertia)


def disagreements(report, truth):
    found = [f"mass {report.mass:.6g}, not {truth.mass:.6g}"] * (abs(report.mass / truth.mass - 1) > 1e-3)
    if report.pitch is None:
        return [*found, "no rest"]
    for number, (ours, theirs) in enumerate(zip(report.depths, truth.depths, strict=True), start=1):
        if not abs(ours - theirs) <= max(0.003, 0.02 * theirs):
            found.append(f"point {number} {ours:.4f} m deep, not {theirs:.4f}")
    return found + [f"pitch {report.pitch:.3f}, not {truth.pitch:.3f}"] * (
        not abs(report.pitch - truth.pitch) <= 0.1
    )
