"""Users' scenes for the tests to write out."""

import textwrap
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"
PENDULUM, LANDER = EXAMPLES / "pendulum.py", EXAMPLES / "lander.py"

SPRING = '''\
import math
import numpy as np
from kinelab.physics.kit import *


class Spring(Equations):
    """A mass on a spring."""

    stiffness = number(4, unit="1/s²")
    x = state("m")
    v = state("m/s")

    def start(self):
        self.x = 1

    def rates(self, rate):
        rate.x = self.v
        rate.v = -self.stiffness * self.x
'''
NEXT_LINE = SPRING.count("\n") + 1  # of whatever is added to it


def written(folder, text, name="scene.py"):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(textwrap.dedent(text), encoding="utf-8")
    return folder / name


def spring_with(folder, more, indent=8):
    """The spring, with more lines at the end of its `rates` or, less indented, of its class."""
    return written(folder, SPRING + textwrap.indent(textwrap.dedent(more).strip("\n"), " " * indent) + "\n")


def scene_of(folder, base, body):
    head = f"import math\nimport numpy as np\nfrom kinelab.physics.kit import *\nclass Mine({base}):\n"
    return written(folder, head + textwrap.indent(textwrap.dedent(body), "    "))
