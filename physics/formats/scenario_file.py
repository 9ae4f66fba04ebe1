"""Scenario files: TOML with a format number, a scene, its parameters and its edits."""

import contextlib
import os
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import tomli_w

from kinelab.physics.appearance import ROLES, Appearance
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.errors import InputError, UntrustedScene, unknown_name
from kinelab.physics.formats.files import read_text, write_text
from kinelab.physics.formats.input_file import InputFile
from kinelab.physics.formats.study_table import Reading, read_study, study_table
from kinelab.physics.scenario import Edit, Scenario, ticks_in
from kinelab.physics.scenes import get_scene, is_scene_file
from kinelab.physics.spec.file_param import FileParam
from kinelab.physics.spec.params import Values, plain_name
from kinelab.physics.spec.scene import Scene
from kinelab.physics.study import Study

# Whether a scene's file that a scenario names may be run: any, none, or only these, by their full paths.
Trust: TypeAlias = bool | Collection[Path]

FORMAT = 1
_KEYS = (
    "format",
    "scene",
    "scene_sha256",
    "title",
    "description",
    "time",
    "params",
    "edits",
    "view",
    "study",
    "appearance",
)


def read_scenario(path: Path, trust: Trust = False) -> Scenario:
    return parse_scenario(read_text(path), str(path), path.parent, trust)


def write_scenario(scenario: Scenario, path: Path) -> None:
    write_text(path, scenario_text(scenario, path.parent))


def scenario_text(scenario: Scenario, folder: Path = Path()) -> str:
    """The file's text. Every starting value is written, so that a later default cannot change the run.

    Input files and a scene's file are named by their paths from `folder`, where the file will be.
    """
    scenario = scenario.checked()
    document: dict[str, Any] = {"format": FORMAT, "scene": scenario.scene}
    if scenario.version and is_scene_file(scenario.scene):
        document["scene"] = _path_from(folder, scenario.version.path)
        document["scene_sha256"] = scenario.version.sha256
    document |= {key: getattr(scenario, key) for key in ("title", "description") if getattr(scenario, key)}
    if scenario.time is not None:
        document["time"] = scenario.time
    if scenario.edits:
        document["edits"] = _plain_edits(scenario, folder)
    document["params"] = _plain(scenario.values, folder)
    if scenario.view:
        document["view"] = dict(scenario.view)
    if scenario.appearance:
        document["appearance"] = {
            role: _plain_look(look, folder) for role, look in scenario.appearance.items()
        }
    text = tomli_w.dumps(document)
    if study := study_table(scenario.study, partial(_pin_table, scenario, folder)):
        text += "\n" + tomli_w.dumps({"study": study}, multiline_strings=True)
    # tomli-w gives each item of a short list a line of its own.
    return re.sub(r"\[\n((?: +\S+,\n){1,4}) *\]", lambda items: f"[{' '.join(items[1].split())[:-1]}]", text)


def _pin_table(scenario: Scenario, folder: Path, pinned: Scenario) -> dict[str, Any]:
    """Only the values that are not the scenario's own. A pin from before a reload keeps what still fits."""
    table: dict[str, Any] = {}
    if pinned.version and pinned.version is not scenario.version:
        table["scene_sha256"] = pinned.version.sha256
        pinned = pinned.carried_to(scenario.definition)
    own = scenario.values
    differing = {name: value for name, value in pinned.values.items() if value != own[name]}
    if any(isinstance(value, InputFile) for value in differing.values()):
        differing = dict(pinned.values)  # a file would bring defaults of its own for some of the rest
    table["params"] = _plain(differing, folder)
    return table | ({"edits": _plain_edits(pinned, folder)} if pinned.edits else {})


def _plain_edits(scenario: Scenario, folder: Path) -> list[dict[str, Any]]:
    return [{"time": edit.time, "set": _plain(edit.changes, folder)} for edit in scenario.edits]


def _plain_look(look: Appearance, folder: Path) -> dict[str, Any]:
    given = {
        "scale": look.scale,
        "forward": look.forward,
        "up": look.up,
        "offset": any(look.offset) and look.offset,
    }
    return {"file": _path_from(folder, look.file), **{key: value for key, value in given.items() if value}}


def _path_from(folder: Path, path: Path) -> str:
    with contextlib.suppress(ValueError):  # on another drive there is no relative path
        path = Path(os.path.relpath(path, folder.resolve()))
    return path.as_posix()


def _plain(values: Values, folder: Path) -> dict[str, Any]:
    def plain(value: Any) -> Any:
        if isinstance(value, InputFile):
            return {"path": _path_from(folder, value.path), "sha256": value.sha256}
        if hasattr(value, "_asdict"):  # a row of a table
            return {key: plain(item) for key, item in value._asdict().items()}
        return [plain(item) for item in value] if isinstance(value, tuple) else value

    return {name: plain(value) for name, value in values.items()}


def parse_scenario(text: str, name: str, folder: Path = Path(), trust: Trust = False) -> Scenario:
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        bad_line = text.split("\n")[int(line[1]) - 1] if line else ""
        comma = re.search(r"=\s*-?\d+,\d", bad_line)
        remedy = "write numbers without commas, as 9300 or 9.3" if comma else "a scenario is a TOML file"
        raise InputError(f"{name}: {error}; {remedy}") from None
    return _Reader(text, name, folder, trust).scenario(document)


class _Reader:
    """Checks a parsed file, and finds the line to blame, which tomllib does not keep."""

    def __init__(self, text: str, name: str, folder: Path, trust: Trust) -> None:
        self._trust = trust
        self._text, self._name, self._folder = text, name, folder
        self._notes: list[str] = []
        self._code_changed = False

    @contextlib.contextmanager
    def _at(self, key: str, after: str = "", occurrence: int = 0) -> Iterator[None]:
        """Blames errors on the line that sets a key, at or after a given occurrence of another key."""
        try:
            yield
        except InputError as error:
            anchors = [found.start() for found in self._settings_of(after)] if after else []
            start = anchors[occurrence] if occurrence < len(anchors) else 0
            lines = (found.end() for found in self._settings_of(key) if found.start() >= start)
            place = next(lines, start)
            line = f", line {self._text.count(chr(10), 0, place) + 1}" if place else ""
            raise InputError(f"{self._name}{line}: {error}") from None

    def _settings_of(self, key: str) -> Iterator[re.Match[str]]:
        word = re.escape(key.partition(".")[0]).replace("_", "[-_ ]")
        return re.finditer(rf"(?im)(?:^|(?<=[{{,.\[]))[ \t\"']*{word}[ \t\"']*[=.\]]", self._text)

    def _table(self, value: object, what: str, keys: tuple[str, ...] = ()) -> dict[str, Any]:
        if not isinstance(value, Mapping):
            with self._at(what):
                raise InputError(f"{what} must be a table of name = value")
        table = {}
        for key, item in value.items():
            if plain_name(key) in table or (keys and plain_name(key) not in keys):
                with self._at(key):
                    if plain_name(key) in table:
                        raise InputError(f"{key} is given twice, in two spellings; keep one")
                    raise unknown_name("key", key, keys)
            table[plain_name(key)] = item
        return table

    def scenario(self, parsed: Mapping[str, Any]) -> Scenario:
        with self._at("format"):
            version = next((value for key, value in parsed.items() if plain_name(key) == "format"), None)
            if isinstance(version, int | float) and version > FORMAT:
                raise InputError(f"format {version} is newer than this Kinelab's {FORMAT}; upgrade Kinelab")
            if version != FORMAT or isinstance(version, bool):
                raise InputError(f"a scenario needs the line: format = {FORMAT}")
        document = self._table(parsed, "the file", _KEYS)
        with self._at("scene"):
            if "scene" not in document:
                raise InputError('a scenario needs a line such as: scene = "splashdown"')
        scene = self._scene(str(document["scene"]), document.get("scene_sha256"))
        with self._at("time"):
            time = ticks_in("time", document["time"]) / TICKS_PER_SECOND if "time" in document else None
        params = self._changes(scene, document.get("params", {}), scene.params.defaults, "params", 0)
        for param in scene.params:
            params |= param.as_saved(params) if isinstance(param, FileParam) else {}
        edits = self._edits(scene, document.get("edits", []), params)
        params |= edits.pop(0, {})
        study = self._study(scene, document["study"], params) if "study" in document else Study()
        return Scenario(
            scene.key,
            params,
            tuple(Edit(tick, changes) for tick, changes in edits.items() if changes),
            title=str(document.get("title", "")),
            description=str(document.get("description", "")),
            time=time,
            view=self._table(document.get("view", {}), "view"),
            notes=tuple(self._notes),
            version=scene.origin,
            study=study,
            appearance=self._appearance(document.get("appearance", {})),
        )

    def _appearance(self, table: object) -> dict[str, Appearance]:
        """The files are not read here, so a run opens, and saves whole, without them."""
        looks = {}
        for role, given in self._table(table, "appearance", ROLES).items():
            entry = {"file": given} if isinstance(given, str) else given
            look = self._table(entry, role, ("file", "scale", "forward", "up", "offset"))
            with self._at(role):
                if not isinstance(file := look.pop("file", None), str) or not file.strip():
                    raise InputError(f'the {role}\'s appearance needs a line such as: file = "car.glb"')
                looks[role] = Appearance(self._folder.resolve() / file.strip().replace("\\", "/"), **look)
        return looks

    def _study(self, scene: Scene, table: object, params: Values) -> Study:
        values = {**scene.params.defaults, **params}

        def run(pin: dict[str, Any], index: int) -> Scenario:
            if scene.origin and pin.get("scene_sha256") not in (None, scene.origin.sha256):
                self._notes.append(f"Pin {index + 1} was made with other code; it now runs with the present.")
            own = {**params, **self._changes(scene, pin.get("params", {}), values, "pins", index)}
            edits = self._edits(scene, pin.get("edits", []), own)
            own |= edits.pop(0, {})
            stamped = tuple(Edit(tick, changes) for tick, changes in edits.items() if changes)
            return Scenario(scene.key, own, stamped, version=scene.origin)

        channels = [channel.name for channel in scene.channels_for(values)]
        return read_study(
            table, channels, scene.params, Reading(self._at, self._table, run, self._notes.append)
        )

    def _scene(self, name: str, sha256: object) -> Scene:
        if is_scene_file(name):
            # Not resolved: on Windows even that would contact any server that the path names.
            path = Path(os.path.normpath(self._folder.resolve() / name.strip().replace("\\", "/")))
            if not (self._trust if isinstance(self._trust, bool) else path in self._trust):
                raise UntrustedScene(self._name, path)
            scene = get_scene(str(path))
        else:
            with self._at("scene"):
                scene = get_scene(name)
        if scene.origin and sha256 not in (None, scene.origin.sha256):
            self._code_changed = True
            self._notes.append(
                f"{scene.origin.path} has changed since {self._name} was saved; the run may differ."
            )
        self._notes += scene.notes
        return scene

    def _changes(self, scene: Scene, table: object, current: Values, key: str, index: int) -> dict[str, Any]:
        changes: dict[str, Any] = {}
        # A shortcut comes first, so that the values beside it stand.
        entries = self._table(table, key).items()
        for name, value in sorted(entries, key=lambda entry: entry[0] not in scene.params.shortcuts):
            with self._unless_outdated(name), self._at(name, key, index):
                param = scene.params[name.partition(".")[0]]
                if isinstance(param, FileParam):
                    value = self._file(param, value)
                # TOML reads cg_offset.z = 1 as a table with one key.
                parts = {f"{name}.{a}": v for a, v in value.items()} if isinstance(value, dict) else None
                changes |= scene.params.check(parts or {name: value}, {**current, **changes})
        return changes

    @contextlib.contextmanager
    def _unless_outdated(self, name: str) -> Iterator[None]:
        """A run stays openable after its scene's code has lost a parameter, or changed one."""
        try:
            yield
        except InputError:
            if not self._code_changed:
                raise
            if (
                note := f"Its setting of {name} no longer fits the scene, and is dropped."
            ) not in self._notes:
                self._notes.append(note)

    def _file(self, param: FileParam, value: object) -> InputFile | str:
        named = value if isinstance(value, dict) else {"path": value}
        path = named.get("path")
        if not isinstance(path, str) or named.keys() - {"path", "sha256"}:
            raise InputError(f'{param.name} must be a path, as {param.name} = "name{param.suffixes[0]}"')
        try:
            file: InputFile | str = param.check(
                self._folder / path.strip().replace("\\", "/") if path.strip() else ""
            )
        except InputError as error:
            if not param.for_show:
                raise
            self._notes.append(f"The vehicle is shown without its mesh. {error}.")
            return ""
        if isinstance(file, InputFile) and named.get("sha256", file.sha256) != file.sha256:
            self._notes.append(f"{file.path} has changed since {self._name} was saved; the run may differ.")
        return file

    def _edits(self, scene: Scene, entries: object, params: Values) -> dict[int, dict[str, Any]]:
        if not isinstance(entries, list):
            with self._at("edits"):
                raise InputError("each edit begins with a line of its own: [[edits]]")
        stamped = []
        for index, entry in enumerate(entries):
            edit = self._table(entry, "edits", ("time", "set"))
            with self._at("edits", "edits", index):
                if len(edit) < 2:
                    raise InputError(
                        f"edit {index + 1} needs both time = seconds and set = {{ name = value }}"
                    )
                stamped.append((ticks_in(f"the time of edit {index + 1}", edit["time"]), index, edit["set"]))
        edits: dict[int, dict[str, Any]] = {}
        values = {**scene.params.defaults, **params}
        for tick, index, table in sorted(stamped, key=lambda edit: edit[:2]):
            changes = self._changes(scene, table, values, "set", index)
            for name in list(changes) if tick else ():
                with self._unless_outdated(name), self._at(name, "set", index):
                    value = changes.pop(name)
                    scene.params.require_live({name: value})
                    changes[name] = value
            values |= changes
            edits.setdefault(tick, {}).update(changes)
        return edits
