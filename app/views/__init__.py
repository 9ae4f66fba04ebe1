"""One module a scene, named for it, that defines VIEW: a moment goes in, and a list of shapes comes out."""

import importlib

from kinelab.app.views.view import View


def get_view(scene: str) -> View:
    view: View = importlib.import_module(f"{__name__}.{scene}").VIEW
    return view
