"""Compiled laws that know no scene."""
