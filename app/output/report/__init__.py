"""One self-contained HTML page for a study. Importing this loads matplotlib, so import it late.

answer = ["It settles in 1.2 s.", Table(("Outcome", "Value"), rows), chart(draw, "A caption")]
notes = write_report(Report(title, question, answer, scenario, simulated(scenario, 10)), path)
"""

from kinelab.app.output.report.drawings import BLUE, GREY, RED, chart, plotted, posed, simulated, snapshot
from kinelab.app.output.report.page import write_report
from kinelab.app.output.report.parts import Block, Drawing, Heading, Report, Shown, Table

__all__ = [
    "BLUE",
    "GREY",
    "RED",
    "Block",
    "Drawing",
    "Heading",
    "Report",
    "Shown",
    "Table",
    "chart",
    "plotted",
    "posed",
    "simulated",
    "snapshot",
    "write_report",
]
