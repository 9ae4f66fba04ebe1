"""What several of the physics tests share."""

from pathlib import Path

import numpy as np

from kinelab.physics import Simulation
from kinelab.physics.core.buoyancy import submerged_many

REFERENCE = Path(__file__).parent.parent / "reference"


def reference(name):
    return np.genfromtxt(REFERENCE / f"{name}.csv", delimiter=",", names=True)


def ran(source, seconds, **params):
    sim = Simulation(source, **params)
    sim.advance(seconds)
    return sim


def sampled(sim, channel, times):
    return sim.history[channel][np.rint(times * 100).astype(int)]


def columns(sim, *names):
    """A row a tick, and a column a name."""
    return sim.history.table(list(names)).T


def xyz(sim, prefix=""):
    return columns(sim, *(prefix + axis for axis in "xyz"))


def whole_history(sim):
    return columns(sim, *sim.history)


def event_names(sim):
    return [event.name for event in sim.events]


def readout(sim, label):
    return next(line.value for line in sim.readouts if line.label == label)


def energy_gain(sim):
    """The most that the energy ever rose above an earlier value."""
    energy = sim.history["energy"]
    return (energy - np.minimum.accumulate(energy)).max()


def below_planes(tree, ups, levels):
    """The volume and centroid, in the mesh's axes, where up·x < level."""
    levels = np.array(levels, float)
    volumes, moments = np.empty(len(levels)), np.empty((len(levels), 3))
    submerged_many(tree, np.array(ups, float, order="C"), levels, volumes, moments)
    return volumes, moments / np.maximum(volumes, 1e-300)[:, None]


def displaced(tree, heights, tilts, cg=(0, 0, 0)):
    """The volume and the world's CB, for CG heights and turns about x in degrees."""
    sine, cosine = np.sin(np.radians(tilts)), np.cos(np.radians(tilts))
    ups = np.column_stack([0 * sine, sine, cosine])
    volumes, centroids = below_planes(tree, ups, ups @ cg - heights)
    x, y, z = (centroids - cg).T
    return volumes, np.column_stack([x, y * cosine - z * sine, y * sine + z * cosine + heights])


def afloat(tree, volume, tilts, cg=(0, 0, 0)):
    """The CG height and the righting arm at which a hull displaces a volume, by bisection."""
    low, high = np.full(len(tilts), -50.0), np.full(len(tilts), 50.0)
    for _ in range(50):
        heights = (low + high) / 2
        volumes, centres = displaced(tree, heights, tilts, cg)
        low, high = np.where(volumes > volume, heights, low), np.where(volumes > volume, high, heights)
    return heights, -centres[:, 1]


def sign_changes(xs, ys):
    """Where a sampled curve crosses zero, by linear interpolation."""
    at = np.flatnonzero(ys[:-1] * ys[1:] < 0)
    return xs[at] - ys[at] * (xs[at + 1] - xs[at]) / (ys[at + 1] - ys[at])
