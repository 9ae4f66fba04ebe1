"""What a scene keeps while another is shown."""

from dataclasses import dataclass
from pathlib import Path

from kinelab.app.frames.camera import Camera
from kinelab.app.live.undo import Step
from kinelab.app.session.draft import Draft
from kinelab.app.views import view_of
from kinelab.app.views.view import View
from kinelab.physics import Scenario
from kinelab.physics.spec.params import Values
from kinelab.physics.spec.scene import Scene


@dataclass
class Tab:
    scene: Scene
    view: View
    camera: Camera
    draft: Draft
    undo: tuple[Step, ...] = ()
    redo: tuple[Step, ...] = ()
    view_failed: Values | None = None  # the values with which a user's view last failed
    view_hangs: bool = False  # it is too slow to try again

    @staticmethod
    def of(scene: Scene) -> "Tab":
        view = view_of(scene)
        return Tab(scene, view, Camera(view), Draft(Scenario(scene.key, version=scene.origin)))

    @property
    def path(self) -> Path | None:
        return self.draft.path

    def take(self, scene: Scene) -> None:
        """Another version of a user's scene. The camera stays where it is, if it still makes sense."""
        if scene is not self.scene:
            old, self.scene, self.view = self.view, scene, view_of(scene)
            self.view_failed, self.view_hangs = None, False
            if (old.aim, old.cameras) != (self.view.aim, self.view.cameras):
                self.camera = Camera(self.view)
