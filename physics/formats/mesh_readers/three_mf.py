"""3MF: a zip of XML models, whose build places objects, which may be made of others."""

import io
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote
from xml.parsers import expat

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError
from kinelab.physics.formats.mesh_readers.parsed import AGAIN, LARGEST_MESH, Assembly, Parsed

_UNITS = {
    "micron": 1e-6,
    "millimeter": 1e-3,
    "centimeter": 0.01,
    "inch": 0.0254,
    "foot": 0.3048,
    "meter": 1.0,
}
_CORE = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
_HARMLESS = ("/core/", "/production/", "/material/")  # extensions that leave the shape to the triangles
_MOST_PLACED = 200_000


@dataclass
class _Object:
    solid: bool = True  # and not a printer's support
    vertices: list[tuple[float, float, float]] = field(default_factory=list)
    faces: list[tuple[int, int, int]] = field(default_factory=list)
    parts: list[tuple[str, str, Array]] = field(default_factory=list)  # a model's path, an id and a placement


class _Model:
    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self.unit, self.build, self._name = _UNITS["millimeter"], _Object(), name
        self.objects: dict[str, _Object] = {}
        self._current, self._prefixes = _Object(), dict[str, str]()
        parser = _parser()
        parser.StartNamespaceDeclHandler = self._prefixes.__setitem__
        parser.StartElementHandler = self._element
        parser.Parse(_member(archive, name), True)

    def _element(self, name: str, given: dict[str, str]) -> None:
        space, _, tag = name.rpartition(" ")
        if tag in ("beamlattice", "booleanshape", "displacementmesh", "levelset"):
            raise InputError(f"it uses a {tag}, which Kinelab lacks; {AGAIN} as plain triangles")
        if space not in (_CORE, ""):
            return
        if tag == "vertex":
            self._current.vertices.append((float(given["x"]), float(given["y"]), float(given["z"])))
        elif tag == "triangle":
            self._current.faces.append((int(given["v1"]), int(given["v2"]), int(given["v3"])))
        elif tag == "object":
            if any(key.endswith(" meshresolution") and value == "lowres" for key, value in given.items()):
                raise InputError(f"its mesh is only a rough stand-in for its slices; {AGAIN} unsliced")
            self._current = self.objects[given["id"]] = _Object("support" not in given.get("type", ""))
        elif tag in ("component", "item"):
            placement = np.eye(4)
            if "transform" in given:
                placement[:3] = np.array(given["transform"].split(), float).reshape(4, 3).T
            path = next((value for key, value in given.items() if key.endswith(" path")), self._name)
            (self.build if tag == "item" else self._current).parts.append(
                (path, given["objectid"], placement)
            )
        elif tag == "model":
            if given.get("unit", "millimeter") not in _UNITS:
                raise InputError(f"its unit, {given['unit'][:20]!r}, is not one of 3MF's; {AGAIN}")
            self.unit = _UNITS[given.get("unit", "millimeter")]
            for needed in (
                self._prefixes.get(word, word) for word in given.get("requiredextensions", "").split()
            ):
                if not any(kind in needed for kind in _HARMLESS):
                    raise InputError(f"it requires {needed[:90]!r}, which Kinelab lacks; {AGAIN} without")


def read_3mf(data: bytes, path: Path) -> Parsed:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > LARGEST_MESH:
            raise InputError(
                f"it unpacks to over the limit of {LARGEST_MESH // 2**20} MiB; decimate the mesh"
            )
        first = _first_model(archive)
        models, assembly = {first: _Model(archive, first)}, Assembly()
        unit, waiting = models[first].unit, [(*part, 0) for part in reversed(models[first].build.parts)]
        for _ in range(_MOST_PLACED):
            if not waiting:
                return Parsed(*assembly.whole(), unit=unit)
            name, number, placement, depth = waiting.pop()
            if name not in models:
                models[name] = _Model(archive, name)
            if depth > 100 or number not in models[name].objects:
                raise InputError(f"object {number[:20]!r} is missing, or is a part of itself; {AGAIN}")
            if (found := models[name].objects[number]).solid:
                vertices = np.array(found.vertices).reshape(-1, 3) * (models[name].unit / unit)
                assembly.add(vertices, np.array(found.faces, np.int64), placement)
                waiting += [(at, id, placement @ own, depth + 1) for at, id, own in reversed(found.parts)]
    raise InputError(f"it places over {_MOST_PLACED:,} objects; join its parts")


def _parser() -> expat.XMLParserType:
    def refuse(*_: object) -> None:
        raise InputError(f"its XML declares a DOCTYPE, which 3MF forbids; {AGAIN}")

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartDoctypeDeclHandler = refuse
    return parser


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    for entry in archive.infolist():
        if unquote(entry.filename).lstrip("/").lower() == unquote(name).lstrip("/").lower():
            with archive.open(entry) as file:
                return file.read(LARGEST_MESH)
    raise InputError(f"this is not a whole 3MF file (it lacks {name[:80]!r}); {AGAIN}")


def _first_model(archive: zipfile.ZipFile) -> str:
    links: list[dict[str, str]] = []
    parser = _parser()
    parser.StartElementHandler = lambda name, given: links.append(given)
    parser.Parse(_member(archive, "_rels/.rels"), True)
    return next(
        (link["Target"] for link in links if link.get("Type", "").endswith("/3dmodel")), "3D/3dmodel.model"
    )
