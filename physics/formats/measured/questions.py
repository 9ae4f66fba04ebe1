"""What a file leaves open is asked, never guessed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kinelab.physics.errors import InputError, unknown_name


class Ambiguous(InputError):
    """Read the file again with `key` set to one of the `options`, or to a number where there are none."""

    def __init__(self, source: str, key: str, question: str, options: Mapping[str, str]) -> None:
        super().__init__(source, key, question, options)
        self.source, self.key, self.question, self.options = source, key, question, dict(options)

    def __str__(self) -> str:
        ways = " or ".join(f"{answer!r} ({meaning})" for answer, meaning in self.options.items())
        return f"{self.source}: {self.question} Give {self.key} as {ways or 'a number'}"


@dataclass
class Asker:
    """One reading of a file: the answers that came with it, and what its user should be told."""

    source: str
    answers: Mapping[str, object]
    notes: list[str] = field(default_factory=list)
    needs: str = "a column of times and one of values"

    def ask(self, key: str, question: str, options: Mapping[str, str]) -> str:
        if key not in self.answers:
            raise Ambiguous(self.source, key, question, options)
        answer = str(self.answers[key])
        if options and answer not in options:
            raise self.refusal(str(unknown_name(key, answer, options)))
        return answer

    def refusal(self, cause: str, line: int | None = None) -> InputError:
        return InputError(f"{self.source}{f', line {line}' if line else ''}: {cause}")
