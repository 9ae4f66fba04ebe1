"""Mesh files: Orbiter's .msh, and STL, OBJ, PLY and glTF through trimesh, checked before and after."""

import hashlib
import io
import json
import logging
import re
import struct
import warnings
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError, KinelabError
from kinelab.physics.formats.files import decode_text, read_bytes
from kinelab.physics.formats.orbiter.msh import parse_msh
from kinelab.physics.formats.overlaps import claim_input

MESH_SUFFIXES = (".stl", ".obj", ".ply", ".gltf", ".glb", ".msh")
LARGEST_MESH = 512 * 2**20  # bytes
MOST_TRIANGLES = 4_000_000
_FURTHEST = 1e12
_AGAIN = "export it again"


@dataclass(frozen=True)
class MeshFile:
    """A file as it was when it was read. Two are equal if they have one path and the same bytes."""

    path: Path
    sha256: str
    vertices: Array = field(compare=False, repr=False)
    faces: Array = field(compare=False, repr=False)
    colours: Array | None = field(compare=False, repr=False)  # sRGB, a row a face
    notes: tuple[str, ...] = field(compare=False, repr=False)
    buffers: tuple[str, ...] = field(default=(), repr=False)  # the SHA-256 of each file that a glTF names

    def __getstate__(self) -> dict[str, Any]:
        """The path travels as text, because a worker on Linux cannot make a WindowsPath."""
        return {**vars(self), "path": self.path.as_posix()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, path=Path(state["path"]))

    @property
    def y_up(self) -> bool:
        """Whether its format says so."""
        return self.path.suffix.lower() in (".gltf", ".glb")


def read_mesh(path: Path) -> MeshFile:
    claim_input(path)
    try:
        status = path.stat()
    except (OSError, ValueError):
        return _read.__wrapped__(path, None)  # which reports the cause
    if path.resolve().suffix.lower() == ".gltf":  # its stamp says nothing of the files that it names
        return _read.__wrapped__(path.resolve(), None)
    return _read(path.resolve(), (status.st_mtime_ns, status.st_ctime_ns, status.st_size))


@lru_cache(maxsize=2)
def _read(path: Path, stamp: object) -> MeshFile:
    data, suffix = read_bytes(path, LARGEST_MESH), path.suffix.lower()
    if suffix not in MESH_SUFFIXES:
        raise InputError(f"{path}: this is not a mesh that Kinelab reads; use {', '.join(MESH_SUFFIXES)}")
    notes: list[str] = []
    buffers: list[str] = []
    colours: Array | None
    try:
        if suffix == ".msh":
            vertices, faces, colours, notes = parse_msh(decode_text(data, "the mesh"))
        else:
            vertices, faces, colours = _through_trimesh(_CHECKS[suffix](data), path, buffers)
        _check(vertices, faces)
    except InputError as error:
        text = str(error).removeprefix("the mesh: ")
        raise InputError(f"{path}{',' if text.startswith('line ') else ':'} {text}") from None
    digest = hashlib.sha256(data).hexdigest()
    return MeshFile(path, digest, vertices, faces, colours, tuple(notes), tuple(buffers))


def _check(vertices: Array, faces: Array) -> None:
    if len(faces) == 0:
        raise InputError(f"the file holds no triangles; {_AGAIN}, as a surface")
    _within_limit(len(faces))
    if faces.min() < 0 or faces.max() >= len(vertices):
        raise InputError(f"a face names a vertex that is not among the {len(vertices):,}; {_AGAIN}")
    if not (np.abs(vertices) < _FURTHEST).all():
        raise InputError(f"a vertex is NaN, infinite or past {_FURTHEST:g}; {_AGAIN}")


def _within_limit(triangles: int) -> None:
    if triangles > MOST_TRIANGLES:
        raise InputError(
            f"{triangles:,} triangles are over the limit of {MOST_TRIANGLES:,}; decimate the mesh"
        )


def _through_trimesh(data: bytes, path: Path, buffers: list[str]) -> tuple[Array, Array, Array | None]:
    """Adds to `buffers` the hash of each further file that is read."""
    import trimesh

    class Beside(trimesh.resolvers.FilePathResolver):  # type: ignore[misc]
        def get(self, name: str) -> bytes:
            for spelling in {name.strip(), unquote(name.strip())}:
                for tried in (spelling, spelling.lstrip("/"), Path(spelling).name):
                    claim_input(path.parent / tried)
            found: bytes = super().get(name)
            buffers.append(hashlib.sha256(found).hexdigest())
            return found

    suffix = path.suffix.lower()
    logging.getLogger("trimesh").setLevel(logging.CRITICAL)
    options: dict[str, Any] = {"process": False, "skip_materials": True}
    if suffix == ".gltf":
        options["resolver"] = Beside(str(path))
    try:
        with warnings.catch_warnings(action="ignore"):
            scene = trimesh.load_scene(io.BytesIO(data), file_type=suffix[1:], **options)
            vertices, faces, count = [np.empty((0, 3))], [np.empty((0, 3), np.int64)], 0
            for node in scene.graph.nodes_geometry:
                placement, name = scene.graph[node]
                part = scene.geometry[name]
                if isinstance(part, trimesh.Trimesh) and len(part.faces):
                    _check(np.asarray(part.vertices), np.asarray(part.faces))
                    mirrored = np.linalg.det(placement[:3, :3]) < 0
                    vertices.append(np.asarray(part.vertices) @ placement[:3, :3].T + placement[:3, 3])
                    faces.append(count + np.asarray(part.faces)[:, :: -1 if mirrored else 1])
                    count += len(part.vertices)
                    _within_limit(sum(map(len, faces)))
    except KinelabError:
        raise
    except Exception as error:  # trimesh lets through whatever a damaged file happens to cause
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:120]
        raise InputError(f"this is not a whole {suffix[1:].upper()} file ({cause}); {_AGAIN}") from None
    return np.concatenate(vertices), np.concatenate(faces), None


def _line_of(text: str, place: int) -> str:
    return f"line {text.count(chr(10), 0, place) + 1}"


def _plain_numbers(text: str, keyword: str) -> None:
    """Refuses a vertex that is not three plain numbers: trimesh would read some, and misread others."""
    number = r"[ \t]+[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
    if bad := re.search(rf"(?m)^[ \t]*{keyword}(?=[ \t])(?!(?:{number}){{3}}(?:\s|$))", text):
        raise InputError(
            f"{_line_of(text, bad.end())}: a vertex must be three finite numbers such as 1.5; {_AGAIN}"
        )


def _stl(data: bytes) -> bytes:
    declared = struct.unpack_from("<I", data, 80)[0] if len(data) >= 84 else 0
    if declared and 0 <= len(data) - 84 - 50 * declared < 50:
        _within_limit(declared)
        return data[: 84 + 50 * declared]
    try:
        text = decode_text(data, "the mesh").lower()
    except InputError:
        raise InputError(
            f"it declares {declared:,} triangles and has room for {max(len(data) - 84, 0) // 50:,}; "
            f"it is cut short or is no STL file, so {_AGAIN}"
        ) from None
    if text.count("endsolid") == 0 or len(re.findall(r"(?m)^\s*vertex\s", text)) != 3 * text.count(
        "endfacet"
    ):
        raise InputError(f"it is cut short or is no STL file; {_AGAIN}")
    _plain_numbers(text, "vertex")
    return re.sub(r"(?m)^[ \t]*(endsolid|solid).*$", r"\1 part", text).encode()


def _obj(data: bytes) -> bytes:
    """Only vertices and faces are passed on, with each index checked and made absolute."""
    text = decode_text(data, "the mesh").lower().replace("\\\n", " ")
    _plain_numbers(text, "v")
    kept, count, highest = [], 0, (0, 0)
    for number, line in enumerate(text.split("\n"), start=1):
        kind, *words = line.partition("#")[0].split() or [""]
        if kind == "v":
            count += 1
            kept.append(f"v {' '.join(words[:3])}")
        elif kind == "f":
            try:
                corners = [
                    index if index >= 0 else count + 1 + index
                    for index in (int(w.partition("/")[0]) for w in words)
                ]
            except ValueError:
                corners = []
            if len(corners) < 3 or min(corners) < 1:
                raise InputError(
                    f"line {number}: a face needs three or more vertices, counted from 1; {_AGAIN}"
                )
            highest = max(highest, (max(corners), number))
            kept += (f"f {corners[0]} {corners[i]} {corners[i + 1]}" for i in range(1, len(corners) - 1))
    if highest[0] > count:
        raise InputError(f"line {highest[1]}: a face names vertex {highest[0]} of only {count}; {_AGAIN}")
    return "\n".join([*kept, ""]).encode()


def _ply(data: bytes) -> bytes:
    if b"format binary" not in data[:200]:
        data = decode_text(data, "the mesh").strip().encode() + b"\n"
    header, found, body = data.partition(b"end_header")
    if not found or not header.lower().startswith(b"ply"):
        raise InputError(f"it has no whole PLY header; {_AGAIN}")
    declared = sum(int(count) for count in re.findall(rb"element\s+\S+\s+(\d{1,30})", header))
    room = len(body) if b"format binary" in header else len(body.strip().split(b"\n"))
    if declared > room:
        raise InputError(f"it declares {declared:,} elements and holds fewer; it is cut short, so {_AGAIN}")
    return data


def _gltf(data: bytes) -> bytes:
    binary = data.startswith(b"glTF") and len(data) >= 20
    text = decode_text(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]] if binary else data, "the mesh")
    try:
        document = json.loads(text)
        most = max((int(accessor["count"]) for accessor in document.get("accessors", [])), default=0)
        needed = [str(name) for name in document.get("extensionsRequired", []) if "compression" in name]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError, OverflowError) as error:
        raise InputError(f"this is not a whole glTF file ({error}); {_AGAIN}") from None
    _within_limit(most // 3)
    if needed:
        raise InputError(f"it is compressed with {needed[0]}; {_AGAIN} without compression")
    return data if binary else text.encode()


_CHECKS = {".stl": _stl, ".obj": _obj, ".ply": _ply, ".gltf": _gltf, ".glb": _gltf}
