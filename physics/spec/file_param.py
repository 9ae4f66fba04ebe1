"""A parameter that names a file. Its value holds the contents, so a run never reads the file twice."""

import os
from abc import abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from kinelab.physics.errors import InputError
from kinelab.physics.formats.input_file import InputFile
from kinelab.physics.spec.params import Param, Values


@dataclass(frozen=True, kw_only=True)
class FileParam(Param):
    for_show: bool = False  # the physics does without it, so a scenario still opens if the file has gone
    holds: ClassVar[type[InputFile]]
    suffixes: ClassVar[tuple[str, ...]]

    @abstractmethod
    def read(self, path: Path) -> InputFile: ...

    def check(self, value: object) -> Any:
        """An empty string stands for no file."""
        if isinstance(value, self.holds):
            return value
        if not isinstance(value, str | os.PathLike):
            raise InputError(f"{self.name} must be the path of a {self.kind} file")
        return self.read(Path(value).expanduser()) if str(value).strip() else ""

    def recognises(self, path: Path) -> bool:
        """Whether a file that is dropped on its scene is plainly for it. It reads only the file's start."""
        return False

    def chooses(self, value: Any) -> Values:
        """Naming a file is enough to choose the one option that uses it."""
        return {self.when[0]: self.when[1]} if value and len(self.when) == 2 and not self.hidden else {}

    def implies(self, value: Any) -> Values:
        return self.chooses(value)

    def as_saved(self, saved: Values) -> Values:
        """What an older scenario with these values left unsaid."""
        return {}

    def text(self, value: Any) -> str:
        return str(value.path.name) if value else "none"

    def allowed(self) -> str:
        return " ".join(self.suffixes)
