"""The command line. Each command's module is imported only when it runs, so `run` loads no graphics."""

# Nothing slow is imported here: until `main` runs, Ctrl-C gives a traceback.
import atexit
import contextlib
import gc
import os
import signal
import sys
import threading
from collections.abc import Sequence

from kinelab.app.commands import interrupts, streams

COMMANDS = {
    "run": "simulate with no graphics, and print or save the results",
    "shot": "save a picture, with no display needed",
    "video": "save a GIF, an MP4 or a folder of frames",
    "plot": "draw the plots, pins and measured data as SVG, PNG or PDF",
    "export": "write a chase as C++ or C#, a flight for Tacview, or an animation",
    "gear": "analyse, tune and export a vehicle's touchdown points",
    "land": "land a vehicle, and find the hardest landing that it survives",
    "hydro": "find whether a hull floats upright",
    "response": "find how far a road or waves move a vehicle at each frequency",
    "sweep": "run many settings, and tabulate their outcomes",
    "solve": "find the parameters that give a wanted outcome",
    "fit": "find the parameters that reproduce a measured run",
    "params": "list the scenes, presets, parameters and channels",
}
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """With no `arguments` this is the whole program, and an interrupt may end the process."""
    with streams.guarded():
        try:
            with interrupts.raising():
                return _run(arguments)
        except KeyboardInterrupt:
            # Python would wait for a thread that is still in the compiler or a kernel, or crash under it.
            if arguments is None and threading.active_count() > 1:
                _leave()
            print("kinelab: interrupted", file=sys.stderr)
            return _INTERRUPTED
        finally:
            for number in interrupts.STOPPING if arguments is None else ():
                atexit.register(signal.signal, number, signal.SIG_IGN)


def _run(arguments: Sequence[str] | None) -> int:
    if arguments is None:
        gc.disable()  # what is imported stays to the end, so searching it for garbage only takes time
    # Nothing is open yet, and a compiled library may not survive an exception while it loads.
    loading = interrupts.handled_by(lambda _: _leave()) if arguments is None else contextlib.nullcontext()
    with loading:
        from kinelab.app.commands.parser import parse
        from kinelab.physics.errors import KinelabError
    try:
        try:
            command = parse(list(sys.argv[1:] if arguments is None else arguments), COMMANDS)
            if arguments is None:
                gc.freeze()
                gc.enable()
            command()
        except SystemExit:  # after --help
            sys.stdout.flush()
            raise
        sys.stdout.flush()
    except (KinelabError, streams.OutputError) as error:
        print(f"kinelab: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as head, has all that it wants
        pass
    return 0


def _leave() -> None:
    try:
        print("kinelab: interrupted", file=sys.stderr, flush=True)
        sys.stdout.flush()
    finally:
        os._exit(_INTERRUPTED)


if __name__ == "__main__":
    sys.exit(main())
