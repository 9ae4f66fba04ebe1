"""Turns whatever a user's code raises into one line that says where and what."""

import contextlib
import re
import traceback
from collections.abc import Iterator
from pathlib import Path

from kinelab.physics.authoring.loops import EndlessLoop
from kinelab.physics.authoring.program import Program
from kinelab.physics.core.clock import Stopped
from kinelab.physics.errors import KinelabError, SceneError


def located(program: Program, error: BaseException) -> SceneError:
    """The line is the innermost of the user's own."""
    if isinstance(error, SceneError):
        return error
    if isinstance(error, EndlessLoop):
        return SceneError(
            "this loop does not end, or takes seconds; give it a way out", Path(error.args[0]), error.args[1]
        )
    if isinstance(error, SyntaxError) and error.filename and Path(error.filename).suffix.lower() == ".py":
        return SceneError(f"{type(error).__name__}: {error.msg}", Path(error.filename), error.lineno)
    words = " ".join(str(error).replace(f"{program.package}.", "").split())
    cause = (
        words if isinstance(error, KinelabError) else f"{type(error).__name__}: {words}".removesuffix(": ")
    )
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_code.co_filename in program.trees:
            return SceneError(cause, Path(frame.f_code.co_filename), line)
    return SceneError(cause.removeprefix(f"{program.entry.path}: "), program.entry.path)


@contextlib.contextmanager
def blaming(program: Program) -> Iterator[None]:
    try:
        yield
    except (Stopped, SceneError):
        raise
    except (Exception, SystemExit) as error:
        raise located(program, error) from error


def slowness_note(program: Program, error: Exception) -> str:
    """For code that numba refused. Its message names each call on the way in, the innermost first."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    files = {Path(name).name: name for name in program.trees}
    mentions = re.findall(r"""(?i)([^"/\\\n]+\.py)(?:", line | \()(\d+)""", text)
    places = [(files[name], line) for name, line in mentions if name in files]
    where = f"{places[0][0]}, line {places[0][1]}" if places else str(program.entry.path)
    reasons = [line.strip(" -") for line in text.splitlines() if line.strip() and "nopython mode" not in line]
    telling = [
        line for line in reasons if re.match(r"Un(typed|known|supported)|Use of|Cannot|.*not supported", line)
    ]
    reason = (telling or reasons or [type(error).__name__])[0].replace(f"{program.package}.", "")
    reason = re.sub(r" (of|for) type Record.*|: Cannot determine.*| found\. Raised.*", "", reason).rstrip(
        ".:"
    )
    return f"{where} cannot be compiled ({reason[:160]}), so the scene runs as plain Python, far more slowly."
