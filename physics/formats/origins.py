"""Where a figure came from, so that no guess passes for something that a file says."""

from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal


@dataclass(frozen=True)
class Origin:
    kind: Literal["file", "default", "user", "estimate"]
    file: str = ""
    line: int = 0
    detail: str = ""  # whose default it is, how it was estimated, or why this line was chosen

    def __str__(self) -> str:
        if self.kind != "file":
            return (
                self.detail or {"default": "a default", "user": "you", "estimate": "an estimate"}[self.kind]
            )
        place = ", ".join(filter(None, (PurePath(self.file).name, f"line {self.line}" if self.line else "")))
        return f"{place} ({self.detail})" if self.detail else place


USER = Origin("user")
