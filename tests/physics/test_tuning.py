"""Tuning as authors do it: with fuel, and without moving the points."""

import pytest

from kinelab.physics import Simulation, gear_report


def test_fuel_weighs_as_mass_does():
    fuelled = Simulation("touchdown", mass=760, fuel_mass=1000, fuel=0.25)
    plain = Simulation("touchdown")
    fuelled.advance(1)
    plain.advance(1)
    assert fuelled.channels == plain.channels
    assert sum(gear_report({"fuel_mass": 500, "fuel": 1}).loads) == pytest.approx(1510 * 9.81)
