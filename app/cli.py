"""The command line. Each command's module is imported only when it runs, so `run` loads no graphics."""

import argparse
import importlib
import os
import re
import sys
from collections.abc import Sequence
from importlib import metadata
from typing import NoReturn

from kinelab.physics.errors import InputError, KinelabError, unknown_name

COMMANDS = {
    "run": "simulate with no graphics, and print or save the results",
    "shot": "save a picture, with no display needed",
    "video": "save a GIF, an MP4 or a folder of frames",
    "gear": "analyse, tune and export a vehicle's touchdown points",
    "hydro": "find whether a hull floats upright",
    "sweep": "run many settings, and tabulate their outcomes",
    "params": "list the scenes, presets, parameters and channels",
}
_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str | None, epilog: str | None = None) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(prog, None, description, epilog, formatter_class=formatter, allow_abbrev=False)
        self._negative_number_matcher = re.compile(r"^-[\d.]")  # so that --cg -1,0,2 is a value

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a console that cannot show ° or ³ must not stop the command
            stream.reconfigure(errors="replace")
    try:
        _dispatch(words)
        sys.stdout.flush()
    except KinelabError as error:
        print(f"kinelab: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("kinelab: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:  # the reader, such as head, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _dispatch(words: list[str]) -> None:
    name = words.pop(0) if words and words[0] in COMMANDS else "window"
    command = importlib.import_module(f"kinelab.app.commands.{name}")
    if name != "window":
        parser = _Parser(f"kinelab {name}", command.__doc__)
    elif words == ["--version"]:
        print(f"kinelab {metadata.version('kinelab')}")
        return
    elif len(words) > 1 and words[0].isalpha() and words[1][:1].isalnum():
        raise unknown_name("command", words[0], COMMANDS)
    else:
        listed = "\n".join(f"  kinelab {name:<7} {summary}" for name, summary in COMMANDS.items())
        parser = _Parser("kinelab", command.__doc__, f"other commands, each with its own --help:\n{listed}")
    command.add_arguments(parser)
    command.execute(parser.parse_args(words))


if __name__ == "__main__":
    sys.exit(main())
