"""One module a built-in scene, named for it, that defines VIEW: a moment goes in, and shapes come out."""

import importlib

from kinelab.app.views.view import View
from kinelab.physics.spec.scene import Scene


def get_view(scene: str) -> View:
    """A built-in scene's."""
    view: View = importlib.import_module(f"{__name__}.{scene}").VIEW
    return view


def view_of(scene: Scene, *, plain: bool = False) -> View:
    """For a user's scene the first call runs its code, and may raise SceneError.

    The `plain` view has none of the user's drawing in it, and stands in for one that fails.
    """
    if scene.origin is None:
        return get_view(scene.name)
    from kinelab.app.views import authored

    return authored.plain_view(scene) if plain else authored.own_view(scene)
