"""Starts the physics first, so that it loads its kernels while the window opens."""

from pathlib import Path
from typing import TYPE_CHECKING

from kinelab.app.session.lab import Lab
from kinelab.app.session.notices import Notice
from kinelab.app.session.settings import load_settings
from kinelab.app.views import view_of
from kinelab.physics import Scenario

if TYPE_CHECKING:
    from kinelab.app.window.main import Window


def start_lab(scenario: Scenario | None, path: Path | None = None) -> Lab:
    if scenario and scenario.version:
        view_of(scenario.definition)  # a mistake in it is told before there are threads to stop
    settings, complaint = load_settings()
    lab = Lab(settings)
    if complaint:
        lab.notices.post(Notice(complaint, error=True))
    if scenario:
        lab.open(scenario, path)
    return lab


def window_on(lab: Lab) -> "Window":
    """Closes the lab if there can be no window."""
    try:
        from kinelab.app.window.main import Window  # only now: the import is slow

        return Window(lab)
    except BaseException:
        lab.close()
        raise
