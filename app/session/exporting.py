"""File > Export for another program: the run on show, written on a thread."""

from pathlib import Path

from kinelab.app.frames.run import HISTORY_CAP
from kinelab.app.live.tasks import Task
from kinelab.app.output.export.actors import Span
from kinelab.app.output.export.formats import Format, write_export
from kinelab.app.session import documents
from kinelab.app.session.lab import Lab
from kinelab.app.session.overwriting import check_target
from kinelab.physics import Simulation
from kinelab.physics.core.clock import TICKS_PER_SECOND


def export_run(lab: Lab, kind: Format, span: Span, path: Path) -> None:
    """Code holds the values that the sliders show."""
    scenario, source, now = lab.scenario(), lab.tab.draft.source, lab.tick / TICKS_PER_SECOND

    def write(task: Task) -> list[str]:
        check_target(path, scenario, source)
        sim = Simulation(scenario, history_cap=HISTORY_CAP)
        if kind.is_code:
            sim.seek(now)
        return write_export(kind, sim, span, path, task.report)

    def written(notes: list[str]) -> None:
        documents.announce(lab, path)
        for note in notes:
            lab.notices.say(f"{note[0].upper()}{note[1:]}.")

    lab.tasks.start(f"Exporting {path.name}", write, written)
