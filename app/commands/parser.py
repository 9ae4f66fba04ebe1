"""Finds the command that some words name, and reads its arguments."""

import argparse
import importlib
import re
from collections.abc import Callable, Mapping
from functools import partial
from importlib import metadata
from typing import NoReturn

from kinelab.physics.errors import InputError, unknown_name


class _Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str | None, epilog: str | None = None) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(prog, None, description, epilog, formatter_class=formatter, allow_abbrev=False)
        self._negative_number_matcher = re.compile(r"^-([\d.]|[xyz]$)")  # -1,0,2 and -y are values

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")


def parse(words: list[str], commands: Mapping[str, str]) -> Callable[[], None]:
    """The command, imported and ready to run."""
    name = words.pop(0) if words and words[0] in commands else "window"
    command = importlib.import_module(f"kinelab.app.commands.{name}")
    if name != "window":
        parser = _Parser(f"kinelab {name}", command.__doc__)
    elif words == ["--version"]:
        return partial(print, f"kinelab {metadata.version('kinelab')}")
    elif len(words) > 1 and words[0].isalpha() and words[1][:1].isalnum():
        raise unknown_name("command", words[0], commands)
    else:
        listed = "\n".join(f"  kinelab {name:<8} {summary}" for name, summary in commands.items())
        parser = _Parser("kinelab", command.__doc__, f"other commands, each with its own --help:\n{listed}")
    command.add_arguments(parser)
    return partial(command.execute, parser.parse_args(words))
