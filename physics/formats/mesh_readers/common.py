"""STL, OBJ and PLY through trimesh, checked first for what it would misread."""

import io
import logging
import re
import struct
from pathlib import Path

import numpy as np

from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import decode_text
from kinelab.physics.formats.mesh_readers.parsed import AGAIN, Assembly, Parsed, single_grain, within_limit
from kinelab.physics.formats.mesh_readers.ply import read_uneven_ply


def read_stl(data: bytes, path: Path) -> Parsed:
    checked = _stl(data)
    return _through_trimesh(checked, "stl", single=_is_binary_stl(checked))


def read_obj(data: bytes, path: Path) -> Parsed:
    return _through_trimesh(_obj(data), "obj", single=False)


def read_ply(data: bytes, path: Path) -> Parsed:
    data = _ply(data)
    header, _, body = data.partition(b"end_header")
    if b"format binary" in header and (uneven := read_uneven_ply(header, body.partition(b"\n")[2])):
        return uneven
    return _through_trimesh(data, "ply", single=bool(re.search(rb"property\s+float(32)?\s+x\s", header)))


def _through_trimesh(data: bytes, kind: str, single: bool) -> Parsed:
    """`single` if the file holds 32-bit floats."""
    import trimesh

    logging.getLogger("trimesh").setLevel(logging.CRITICAL)
    scene = trimesh.load_scene(io.BytesIO(data), file_type=kind, process=False, skip_materials=True)
    assembly = Assembly()
    for node in scene.graph.nodes_geometry:
        placement, name = scene.graph[node]
        if isinstance(part := scene.geometry[name], trimesh.Trimesh):
            assembly.add(np.asarray(part.vertices), np.asarray(part.faces), placement)
    vertices, faces = assembly.whole()
    return Parsed(vertices, faces, grain=single_grain(vertices) if single else 0.0)


def _line_of(text: str, place: int) -> str:
    return f"line {text.count(chr(10), 0, place) + 1}"


def _plain_numbers(text: str, keyword: str) -> None:
    """Refuses a vertex that is not three plain numbers: trimesh would read some, and misread others."""
    number = r"[ \t]+[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
    if bad := re.search(rf"(?m)^[ \t]*{keyword}(?=[ \t])(?!(?:{number}){{3}}(?:\s|$))", text):
        raise InputError(
            f"{_line_of(text, bad.end())}: a vertex must be three finite numbers such as 1.5; {AGAIN}"
        )


def _declared(data: bytes) -> int:
    return int(struct.unpack_from("<I", data, 80)[0]) if len(data) >= 84 else 0


def _is_binary_stl(data: bytes) -> bool:
    return _declared(data) > 0 and 0 <= len(data) - 84 - 50 * _declared(data) < 50


def _stl(data: bytes) -> bytes:
    declared = _declared(data)
    if _is_binary_stl(data):
        within_limit(declared)
        return data[: 84 + 50 * declared]
    try:
        text = decode_text(data, "the mesh").lower()
    except InputError:
        raise InputError(
            f"it declares {declared:,} triangles and has room for {max(len(data) - 84, 0) // 50:,}; "
            f"it is cut short or is no STL file, so {AGAIN}"
        ) from None
    if text.count("endsolid") == 0 or len(re.findall(r"(?m)^\s*vertex\s", text)) != 3 * text.count(
        "endfacet"
    ):
        raise InputError(f"it is cut short or is no STL file; {AGAIN}")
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
                    f"line {number}: a face needs three or more vertices, counted from 1; {AGAIN}"
                )
            highest = max(highest, (max(corners), number))
            kept += (f"f {corners[0]} {corners[i]} {corners[i + 1]}" for i in range(1, len(corners) - 1))
    if highest[0] > count:
        raise InputError(f"line {highest[1]}: a face names vertex {highest[0]} of only {count}; {AGAIN}")
    return "\n".join([*kept, ""]).encode()


def _ply(data: bytes) -> bytes:
    if b"format binary" not in data[:200]:
        data = decode_text(data, "the mesh").strip().encode() + b"\n"
    header, found, body = data.partition(b"end_header")
    if not found or not header.lower().startswith(b"ply"):
        raise InputError(f"it has no whole PLY header; {AGAIN}")
    declared = sum(int(count) for count in re.findall(rb"element\s+\S+\s+(\d{1,30})", header))
    room = len(body) if b"format binary" in header else len(body.strip().split(b"\n"))
    if declared > room:
        raise InputError(f"it declares {declared:,} elements and holds fewer; it is cut short, so {AGAIN}")
    return data
