"""The plots: beside the view, docked below it, or enlarged over it."""
