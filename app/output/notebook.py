"""A simulation as Jupyter shows it."""

import base64
import io
from html import escape

from kinelab.app.output.pictures import picture
from kinelab.app.wording.labels import with_unit
from kinelab.physics import KinelabError, Simulation
from kinelab.physics.spec.scene import Readout

_SIZE = (640, 360)


def as_html(sim: Simulation) -> str:
    """Its picture beside its readouts. Where no picture can be drawn, the reason stands in its place."""
    title = escape(f"{sim.scenario.title or sim.scene.name} at {sim.time:g} s")
    rows = "".join(
        f'<tr title="{escape(line.help)}"><th style="text-align:left">{escape(line.label)}</th>'
        f"<td>{escape(_value(line))}</td></tr>"
        for line in sim.readouts
    )
    return (
        '<div style="display:flex;flex-wrap:wrap;gap:1em;align-items:flex-start">'
        f"{_picture(sim, title)}"
        f'<table><caption style="caption-side:top">{title}</caption>{rows}</table></div>'
    )


def _value(line: Readout) -> str:
    return line.value if isinstance(line.value, str) else with_unit(f"{line.value:.6g}", line.unit)


def _picture(sim: Simulation, title: str) -> str:
    png = io.BytesIO()
    try:
        picture(sim, size=_SIZE).save(png, "PNG")
    except KinelabError as error:
        return f"<p>There is no picture: {escape(str(error))}</p>"
    data = base64.b64encode(png.getvalue()).decode()
    return f'<img src="data:image/png;base64,{data}" alt="{title}" style="max-width:100%">'
