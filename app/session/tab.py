"""What a scene keeps while another is shown."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from kinelab.app.frames.camera import Camera
from kinelab.app.frames.run import Run
from kinelab.app.live.forecast import Forecast
from kinelab.app.live.undo import Step
from kinelab.app.session.draft import Draft
from kinelab.app.views import view_of
from kinelab.app.views.view import View
from kinelab.physics import Scenario
from kinelab.physics.spec.params import Values
from kinelab.physics.spec.scene import Scene
from kinelab.physics.study import FROM_START, LAYOUTS, LIVE, USUAL_DURATION, Plot, Study


class Before(NamedTuple):
    """The run as it stood when the latest drag began."""

    run: Run
    forecast: Forecast | None
    live: Values | None = None  # what the drag has set, if it acts in mid-run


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
    plots: tuple[Plot, ...] | None = None  # as they were last shown
    before: Before | None = None
    edits_made: int = 0  # counts those that were asked for, and undos too

    @staticmethod
    def of(scene: Scene) -> "Tab":
        view = view_of(scene)
        scenario = Scenario(scene.key, version=scene.origin)
        tab = Tab(scene, view, Camera(view), Draft(scenario))
        tab.draft.study = tab.study_for(scenario, None)
        return tab

    @property
    def from_start(self) -> bool:
        return self.draft.study.edit_mode == FROM_START

    @property
    def duration(self) -> float:
        return self.draft.study.duration or USUAL_DURATION

    def as_shown(self, scenario: Scenario) -> Scenario:
        """With the camera, the look and the study. None of that is left to this machine's settings."""
        study = self.draft.study
        study = replace(
            study, plots=self.plots if study.plots is None else study.plots, pins=study.pins or ()
        )
        return replace(scenario, view=self.camera.saved(), study=study, appearance=self.draft.appearance)

    def study_for(self, scenario: Scenario, path: Path | None) -> Study:
        """What a scenario opens with. A file or a recorded run is live unless it says otherwise."""
        study, fresh = scenario.study, scenario.time is None and not scenario.edits
        usual = FROM_START if self.view.from_start and fresh and not (path and path.suffix) else LIVE
        layout = study.layout or self.draft.study.layout or LAYOUTS[0]
        return replace(study, edit_mode=study.edit_mode or usual, layout=layout)

    @property
    def path(self) -> Path | None:
        return self.draft.path

    def take(self, scene: Scene) -> None:
        """Another version of a user's scene. The camera stays where it is, if it still makes sense."""
        if scene is not self.scene:
            old, self.scene, self.view = self.view, scene, view_of(scene)
            self.view_failed, self.view_hangs, self.before = None, False, None
            if (old.aim, old.cameras) != (self.view.aim, self.view.cameras):
                self.camera = Camera(self.view)
