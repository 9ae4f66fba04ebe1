"""Pictures and videos for scripts and notebooks."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path

from PIL.Image import Image

from kinelab.app.frames.camera import aimed_camera
from kinelab.app.frames.run import Run, check_simulation
from kinelab.app.output.clips import Clip
from kinelab.app.output.drawing import draw, record
from kinelab.app.output.sizes import Size, read_size
from kinelab.app.views import view_of
from kinelab.app.views.appearances import Look, dressed, with_models
from kinelab.app.views.view import View
from kinelab.physics import InputError, Simulation
from kinelab.physics.errors import unknown_name
from kinelab.physics.spec.params import read_number


def picture(
    sim: Simulation,
    *,
    size: Size = (1280, 720),
    camera: str | None = None,
    azimuth: float | None = None,
    elevation: float | None = None,
    zoom: float | None = None,
    overlays: Iterable[str] | None = None,
    model: Look = None,
    target_model: Look = None,
) -> Image:
    """The present moment of a run, as an RGB image. It needs no display.

    `camera` is one of the scene's, such as "orbit", or "side", "top" or "front", which have no perspective.
    `azimuth` and `elevation` are in degrees, and a `zoom` of 2 stands twice as far away.
    What is not given is as the run was saved, or as the scene has it.
    `overlays` names the aids to draw, such as "forces", in place of the usual ones.
    `model` and `target_model` are mesh files, or each an Appearance, to draw in place of the scene's own.
    """
    check_simulation(sim)
    view, moment = _view(sim, model, target_model), Run.of(sim).moment(sim.tick)
    aimed = aimed_camera(
        view, sim.scenario.view, _warn, camera, azimuth=azimuth, elevation=elevation, zoom=zoom
    )
    return draw(view, moment, aimed, _overlays(view, overlays), read_size(size))


def video(
    sim: Simulation,
    path: str | os.PathLike[str],
    *,
    start: float = 0.0,
    duration: float | None = None,
    fps: float = 25.0,
    speed: float = 1.0,
    size: Size = (960, 540),
    camera: str | None = None,
    azimuth: float | None = None,
    elevation: float | None = None,
    zoom: float | None = None,
    overlays: Iterable[str] | None = None,
    model: Look = None,
    target_model: Look = None,
) -> Path:
    """Records a run as a .gif, an .mp4 or a folder of PNG frames, and leaves `sim` as it was.

    It runs from `start` to the present, or for `duration` seconds, which may reach past the present.
    A `speed` of 0.25 is slow motion, and makes the video four times as long as that.
    The other options are those of `picture`.
    """
    check_simulation(sim)
    start, target = read_number("start", start), Path(path).expanduser()
    if duration is None and start >= sim.time:
        raise InputError(
            f"the run stands at {sim.time:g} s, so there is nothing to record from {start:g} s; "
            "advance it, or give a duration"
        )
    seconds = round(sim.time - start, 9) if duration is None else read_number("duration", duration)
    clip = Clip(start, seconds, read_number("fps", fps), read_size(size), False, read_number("speed", speed))
    view = _view(sim, model, target_model)
    aimed = aimed_camera(
        view, sim.scenario.view, _warn, camera, azimuth=azimuth, elevation=elevation, zoom=zoom
    )
    for _ in record(view, sim.copy(), aimed, _overlays(view, overlays), clip, target):
        pass
    return target


def _warn(text: str) -> None:
    warnings.warn(text, stacklevel=5)


def _view(sim: Simulation, model: Look, target_model: Look) -> View:
    scenario, notes = with_models(sim.scenario, model, target_model)
    for note in notes:
        warnings.warn(note, stacklevel=3)
    return dressed(view_of(sim.scene), scenario.appearance)


def _overlays(view: View, names: Iterable[str] | None) -> frozenset[str]:
    if names is None:
        return view.usual_overlays
    wanted = frozenset([names] if isinstance(names, str) else names)
    known = [overlay.name for overlay in view.overlays]
    if unknown := wanted.difference(known):
        if not known:
            raise InputError("this scene has no overlays; leave them out")
        raise unknown_name("overlay", min(map(str, unknown)), known)
    return wanted
