"""The view of a user's scene: its own drawing if it has one, and defaults for all that it leaves unsaid."""

import inspect
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any

from kinelab.app.views.keys import controls_from
from kinelab.app.views.portrait import Portrait
from kinelab.app.views.shapes import Shape, Solid
from kinelab.app.views.sketch import bare_body, flattened, trail
from kinelab.app.views.sketched import Sketched
from kinelab.app.views.view import POSITION, Aim, Control, Moment, Overlay, View, Viewpoint
from kinelab.physics.authoring.class_scene import ClassScene
from kinelab.physics.authoring.declarations import class_mistake
from kinelab.physics.errors import InputError, SceneError, unknown_name
from kinelab.physics.spec.channels import Channel, Output
from kinelab.physics.spec.params import Number, Param, Vector
from kinelab.physics.spec.scene import Scene

_SCENERIES = ("apron", "country", "sea", "road", "runway", "moon")
_FROM_THE_SIDE = Aim("orbit", azimuth=-72, elevation=12)  # x runs to the right
_CALLED = (
    "world",
    "framing",
    "body",
    "track",
    "slider_ranges",
    "prepare",
    "outlook",
    "target_track",
    "foresee",
    "mount",
)
_MOST_PLOTS = 3


@cache
def own_view(scene: Scene) -> View:
    assert scene.origin
    maker, plain = scene.origin.maker, plain_view(scene)
    if "VIEW" in vars(scene.origin.module):
        return _guarded(scene, scene.origin.module.VIEW)
    if not isinstance(maker, ClassScene) or (method := _member(maker, "view")) is None:
        return plain
    if not inspect.isfunction(method) or method.__code__.co_argcount != 1:
        raise class_mistake(maker.program, maker.author, "write this method as def view(self)", "view")
    return _view(scene, Sketched(scene, maker, method, _scenery(maker)))


@cache
def plain_view(scene: Scene) -> View:
    assert scene.origin
    maker, declared = scene.origin.maker, scene.channels.declared
    if not isinstance(maker, ClassScene):
        place = [channel for channel in declared if channel.name in POSITION]
        return _view(scene, Portrait(scene, place if len(place) == 3 else declared))
    if maker.layout.is_body:
        return _view(scene, Sketched(scene, maker, _bare, _scenery(maker)))
    fields = sorted(maker.layout.states.items(), key=lambda item: item[1].discrete)
    return _view(scene, Portrait(scene, [c for name, field in fields for c in field.channels(name)]))


def _bare(me: Any) -> Iterator[object]:
    yield bare_body()
    yield trail(seconds=4)


def _view(scene: Scene, drawing: Sketched | Portrait) -> View:
    maker = scene.origin.maker if scene.origin else None
    channels: list[Channel] = list(scene.channels.declared)
    controls: tuple[Control, ...] = ()
    is_body = isinstance(maker, ClassScene) and maker.layout.is_body
    if isinstance(maker, ClassScene):
        channels, controls = maker.own_channels(), _controls(maker)
    if is_body and len(channels) > _MOST_PLOTS:  # the scene's own first one takes the place of the tilt
        del channels[_MOST_PLOTS - 1]
    numbers = [
        f"{param.name}.z" if isinstance(param, Vector) else param.name
        for param in scene.params
        if isinstance(param, Number) and not param.hidden
    ]
    across, up, *_ = *numbers, "", ""
    flat = isinstance(drawing, Portrait) and drawing.flat
    return View(
        world=drawing.world,
        framing=drawing.framing,
        shapes=drawing.shapes,
        body=drawing.body,
        track=drawing.track,
        mount=drawing.mount,
        aim=_FROM_THE_SIDE._replace(azimuth=-90, elevation=2) if flat else _FROM_THE_SIDE,
        plots=tuple((channel.name,) for channel in channels[:_MOST_PLOTS]),
        map=(across, up, scene.outcomes[0].name if scene.outcomes else ""),
        cameras=("orbit", "chase", "fixed") if is_body else ("orbit", "fixed"),
        overlays=(Overlay("cg", "Centre of gravity", on=False),) if is_body else (),
        controls=controls,
    )


def _member(maker: ClassScene, name: str) -> Any:
    """None if the class has no such thing, or uses the name for a parameter or a channel."""
    member = getattr(maker.author, name, None)
    return None if isinstance(member, Param | Output) else member


def _controls(maker: ClassScene) -> tuple[Control, ...]:
    keys = _member(maker, "keys")
    try:
        return () if keys is None else controls_from(keys, maker.layout.params)
    except InputError as error:
        raise class_mistake(maker.program, maker.author, str(error), "keys") from None


def _scenery(maker: ClassScene) -> str:
    scenery = _member(maker, "scenery")
    if scenery is not None and scenery not in _SCENERIES:
        cause = str(unknown_name("scenery", str(scenery), _SCENERIES))
        raise class_mistake(maker.program, maker.author, cause, "scenery")
    return scenery or ""


def _guarded(scene: Scene, view: object) -> View:
    """A view that the file has made from the kit's parts."""
    assert scene.origin
    if not isinstance(view, View):
        raise SceneError("VIEW must be a View, from kinelab.app.kit", scene.origin.path)
    guard: Any = scene.origin.blaming()
    with scene.origin.blaming():
        for name in (*(control.param for control in view.controls), *view.actions):
            scene.params[name]  # raises if there is none
    called = {name: guard(getattr(view, name)) for name in _CALLED}
    return replace(view, shapes=guard(partial(_shapes_with_scenery, view)), **called)


def _shapes_with_scenery(view: View, moment: Moment, viewpoint: Viewpoint) -> list[Shape]:
    """Labels and outlines keep off the body's meshes, and may cross any other solid."""
    own = {solid.mesh for solid in view.solids(moment, viewpoint)}
    return [
        replace(s, role="scenery") if isinstance(s, Solid) and not s.role and s.mesh not in own else s
        for s in flattened(view.shapes(moment, viewpoint))
    ]
