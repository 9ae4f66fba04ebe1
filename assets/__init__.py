"""Preset scenarios and the icon."""
