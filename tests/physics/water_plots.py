"""Draws real water's trials over their references, for docs/validation.md."""

import numpy as np
from matplotlib.figure import Figure
from physics_support import ran, reference
from water_trials import SPHERE, wave_response

OURS, THEIRS = "#0072b2", "#d55e00"


def _finish(figure, path):
    for plot in figure.axes:
        plot.grid(alpha=0.25)
        plot.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=100)


def draw_sphere(path):
    figure = Figure((10, 3.2), layout="constrained")
    for plot, millimetres in zip(figure.subplots(1, 2, sharey=True), (30, 150), strict=True):
        table, drop = reference(f"sphere_decay_{millimetres}mm"), millimetres / 1000
        history = ran("splashdown", table["time"][-1], **SPHERE, height=drop).history
        plot.plot(
            table["time"],
            table["heave_over_drop"],
            "o",
            ms=3.5,
            color=THEIRS,
            label="Kramer et al., measured",
        )
        plot.plot(history["time"], history["z"] / drop, color=OURS, label="Kinelab")
        plot.set(title=f"Dropped from {millimetres} mm", xlabel="Time (s)")
    figure.axes[0].set_ylabel("Heave over the drop's height")
    figure.axes[1].legend(frameon=False)
    _finish(figure, path)


def draw_wave_response(path):
    figure = Figure((10, 3.2), layout="constrained")
    plots = figure.subplots(1, 2, sharey=True)
    for plot, hull, title in zip(
        plots, ("capsule", "box"), ("The crew module", "A 10×4×2 m box"), strict=True
    ):
        table = reference(f"wave_response_{hull}")
        periods = np.geomspace(table["period"][0], 12, 36)
        ours = np.transpose([wave_response(hull, period) for period in periods])
        for curve, column, colour in zip(ours, table.dtype.names[1:], (OURS, THEIRS), strict=True):
            plot.plot(periods, curve, color=colour, label=column.replace("_", " ").capitalize())
            plot.plot(table["period"], table[column], "o", ms=5, color=colour, markerfacecolor="white")
        plot.set(title=title, xlabel="Wave period (s)")
    plots[0].set_ylim(bottom=0)
    plots[1].plot([], [], "o", ms=5, color="grey", markerfacecolor="white", label="Capytaine 3.0")
    plots[1].legend(frameon=False)
    _finish(figure, path)
