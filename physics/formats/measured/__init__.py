"""Measured data, from a CSV as spreadsheets and loggers save it."""

from kinelab.physics.formats.measured.questions import Ambiguous
from kinelab.physics.formats.measured.reader import Column, Measurements, read_measurements

__all__ = ["Ambiguous", "Column", "Measurements", "read_measurements"]
