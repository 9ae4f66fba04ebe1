"""Changes what the vehicle on show looks like. The run goes on, since no physics depends on it."""

from dataclasses import replace
from pathlib import Path

from kinelab.app.session.draft import Draft
from kinelab.app.session.lab import Lab
from kinelab.app.views.appearances import Model, load_model
from kinelab.physics.appearance import Appearance


def set_appearance(draft: Draft, role: str, appearance: Appearance | None) -> None:
    """None brings back the scene's own model."""
    others = {name: look for name, look in draft.appearance.items() if name != role}
    draft.appearance = others | ({role: appearance} if appearance else {})
    draft.changes += 1


def choose_model(lab: Lab, role: str, path: Path) -> None:
    """Reads it on a thread. A file of the same name, changed or moved, keeps the size and the place."""
    draft, appearance = lab.tab.draft, Appearance(path)

    def wear(model: Model) -> None:
        before = draft.appearance.get(role)
        again = before is not None and before.file.name == path.name
        set_appearance(draft, role, replace(before, file=appearance.file) if before and again else appearance)
        said = f"The {role} now looks like {path.name}, with the same physics. Adjust it under Model."
        lab.notices.say(" ".join((said, *model.notes)), "notes")

    lab.tasks.start(f"Reading {path.name}", lambda task: load_model(appearance.file), wear)
