"""Loads a user's scene, and knows when its files have changed."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from types import ModuleType

import numpy as np

from kinelab.physics.authoring.bases import Equations, RigidBody
from kinelab.physics.authoring.class_scene import ClassScene
from kinelab.physics.authoring.methods import make_callable_from_kernels
from kinelab.physics.authoring.mistakes import blaming
from kinelab.physics.authoring.parts_scene import PartsScene
from kinelab.physics.authoring.program import Entry, Program, read_source, stamp_of
from kinelab.physics.core.clock import new_clock
from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError, SceneError
from kinelab.physics.spec.scene import Scene

_TRIAL_TICKS = 2
_newest: dict[Entry, "SceneFile"] = {}
_received: dict[tuple[Entry, str], "SceneFile"] = {}


class SceneFile:
    """One version of a user's scene. Making it runs the user's code; a mistake raises SceneError."""

    def __init__(self, entry: Entry, shipped: Mapping[str, bytes] | None = None) -> None:
        self.entry, self.program = entry, Program(entry, shipped)
        with self.blaming():
            self.module = self.program.run()
            make_callable_from_kernels(self.program)
            found = _scene_in(self.module, entry)
            self.maker = (
                PartsScene(self.program, found)
                if isinstance(found, Scene)
                else ClassScene(self.program, found)
            )
            scene = self.maker.scene(entry.key if entry.package else entry.path.stem)
            outcomes = tuple(o._replace(measure=self.blaming()(o.measure)) for o in scene.outcomes)  # type: ignore[operator]
            self.scene = replace(scene, outcomes=outcomes, origin=self)
            # Plain Python goes first: its errors have lines, where the compiler's would pass for slowness.
            if not np.array_equal(_trial(self.scene), _trial(self.scene), equal_nan=True):
                raise SceneError(
                    "two runs from the same start differ, so none could be rewound or replayed; keep "
                    "whatever changes in a state, and draw random numbers from a seeded table",
                    entry.path,
                )
            self.notes = tuple(filter(None, [self.maker.compile()]))

    @property
    def key(self) -> str:
        return self.entry.key

    @property
    def path(self) -> Path:
        return self.entry.path

    @property
    def paths(self) -> list[Path]:
        """Every file that went into it."""
        return [*(Path(self.entry.folder, file) for file in self.program.sources), *self.program.data]

    @property
    def sha256(self) -> str:
        return _digest(self.program.sources)

    def blaming(self) -> AbstractContextManager[None]:
        """Within this, an error in the user's code becomes a SceneError with its file and line."""
        return blaming(self.program)

    def has_changed(self) -> bool:
        """Sources are compared by their bytes, since two quick saves can share a time stamp."""
        try:
            sources = list(self.program.sources.items())
            if any(read_source(Path(self.entry.folder, file)) != source for file, source in sources):
                return True
        except InputError:
            return True
        return any(stamp_of(path) != stamp for path, stamp in self.program.data.items())

    def __reduce__(self) -> tuple[object, ...]:
        """The sources go along, so a worker runs this very version and needs no files."""
        return _receive, (self.entry, dict(self.program.sources))


def file_entry(path: str | os.PathLike[str]) -> Entry:
    real = Path(os.path.realpath(Path(path).expanduser()))
    return Entry(str(real), str(real.parent), real.name)


def load(entry: Entry) -> SceneFile:
    """The version that is on the disk now."""
    known = _newest.get(entry)
    if known is None or known.has_changed():
        known = _newest[entry] = SceneFile(entry)
    return known


def _receive(entry: Entry, sources: Mapping[str, bytes]) -> SceneFile:
    version, newest = (entry, _digest(sources)), _newest.get(entry)
    if newest and newest.sha256 == version[1]:
        return newest
    if version not in _received:
        _received[version] = SceneFile(entry, sources)
    return _received[version]


def _digest(sources: Mapping[str, bytes]) -> str:
    """Line ends aside, which a checkout on another system may change."""
    parts = (hashlib.sha256(source.replace(b"\r\n", b"\n")).digest() for source in sources.values())
    return hashlib.sha256(b"".join(parts)).hexdigest()


def _is_scene(value: object) -> bool:
    extends = isinstance(value, type) and issubclass(value, Equations | RigidBody)
    return isinstance(value, Scene) or (extends and value not in (Equations, RigidBody))


def _scene_in(module: ModuleType, entry: Entry) -> Scene | type:
    names = {name: value for name, value in vars(module).items() if _is_scene(value)}
    if chosen := names.get(entry.attribute or "SCENE"):
        return chosen  # type: ignore[no-any-return]
    classes = {v for v in names.values() if isinstance(v, type) and v.__module__ == module.__name__}
    last = [value for value in classes if not any(value in other.__mro__[1:] for other in classes)]
    if len(last) > 1 and not entry.attribute:
        listed = " and ".join(sorted(value.__name__ for value in last))
        raise SceneError(
            f"it holds {listed}; choose one with a last line such as SCENE = {last[0].__name__}", entry.path
        )
    if not last or entry.attribute:
        remedy = "write a class that extends Equations or RigidBody, from kinelab.physics.kit"
        raise SceneError(f"it holds no scene {entry.attribute}".strip() + f"; {remedy}", entry.path)
    return last[0]


def _trial(scene: Scene) -> Array:
    values = scene.params.defaults
    model, rows = scene.build(values), np.zeros((_TRIAL_TICKS + 1, len(scene.channels.declared)))
    extra = np.zeros((len(rows), len(scene.extra_channels(values))))
    scene.motion.run(model, scene.start(model), new_clock(0, 1.0), rows, extra)
    return rows
