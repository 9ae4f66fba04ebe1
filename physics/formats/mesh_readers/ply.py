"""Binary PLY whose lists differ in length, such as triangles among quads, which trimesh cannot read."""

import struct
from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError
from kinelab.physics.formats.mesh_readers.parsed import AGAIN, Parsed, fanned, single_grain, within_limit

_CODES = {
    **{"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I"},
    **{"int8": "b", "uint8": "B", "int16": "h", "uint16": "H", "int32": "i", "uint32": "I"},
    **{"int64": "q", "uint64": "Q", "float": "f", "double": "d"},
    **{"float16": "e", "float32": "f", "float64": "d"},
}


class _Property(NamedTuple):
    name: str
    code: str  # struct's, with the byte order
    length: str = ""  # that of a list's length


def read_uneven_ply(header: bytes, body: bytes) -> Parsed | None:
    """None if each list has one length throughout."""
    place, even, columns = 0, True, {}
    for name, count, properties in _elements(header):
        if name == "face":
            within_limit(count)
        if (table := _even(body, place, count, properties)) is not None:
            place += table.nbytes
            columns[name] = {one.name: table[one.name] for one in properties}
        else:
            even = False
            columns[name], place = _uneven(body, place, count, properties)
    if even:
        return None
    stored = np.column_stack([columns["vertex"][axis] for axis in "xyz"])
    faces = fanned(columns["face"].get("vertex_indices", columns["face"].get("vertex_index", ())))
    return Parsed(stored.astype(float), faces, grain=single_grain(stored) * (stored.dtype.itemsize == 4))


def _elements(header: bytes) -> list[tuple[str, int, list[_Property]]]:
    order = ">" if b"binary_big_endian" in header else "<"
    elements: list[tuple[str, int, list[_Property]]] = []
    for words in (line.split() for line in header.decode("latin-1").splitlines()):
        if words[:1] == ["element"]:
            elements.append((words[1], int(words[2]), []))
        elif words[:2] == ["property", "list"]:
            elements[-1][2].append(_Property(words[4], order + _CODES[words[3]], order + _CODES[words[2]]))
        elif words[:1] == ["property"]:
            elements[-1][2].append(_Property(words[2], order + _CODES[words[1]]))
    return elements


def _even(body: bytes, start: int, count: int, properties: list[_Property]) -> Array | None:
    """The element's rows, if all of their lists are as long as the first row's."""
    first, _ = _uneven(body, start, min(count, 1), properties)
    fields: list[tuple[str, str, tuple[int, ...]]] = []
    for one in properties:
        shape = (len(first[one.name][0]) if count else 0,) if one.length else ()
        fields += [(f"{one.name} length", one.length, ())] * bool(one.length) + [(one.name, one.code, shape)]
    if count * np.dtype(fields).itemsize > len(body) - start:
        return None
    table = np.ndarray(count, fields, body, start)
    same = (
        (table[f"{one.name} length"] == table[one.name].shape[1]).all() for one in properties if one.length
    )
    return table if all(same) else None


def _uneven(body: bytes, place: int, count: int, properties: list[_Property]) -> tuple[dict[str, Array], int]:
    columns: dict[str, list[object]] = {one.name: [] for one in properties}
    try:
        for _ in range(count):
            for name, code, length in properties:
                items = 1
                if length:
                    (items,), place = struct.unpack_from(length, body, place), place + struct.calcsize(length)
                row = struct.unpack_from(f"{code[0]}{items}{code[1]}", body, place)
                columns[name].append(row if length else row[0])
                place += items * struct.calcsize(code)
    except struct.error:
        raise InputError(f"it holds less than its header declares; it is cut short, so {AGAIN}") from None
    return {name: np.fromiter(column, object, len(column)) for name, column in columns.items()}, place
