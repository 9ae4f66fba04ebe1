"""Finds the parameters that give a wanted outcome, or that reproduce a measured run."""
