"""The container of binary glTF 2.0: lists of JSON objects, and one buffer of numbers and pictures."""

import json
import struct
from typing import Any, BinaryIO

import numpy as np

from kinelab.physics.core.compiler import Array

VERTICES, INDICES = 34962, 34963  # what a stretch of the buffer is for
_COMPONENTS = {np.dtype("<f4"): 5126, np.dtype("<u4"): 5125}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}
_ASSET = {"generator": "Kinelab", "version": "2.0"}
_HEADERS = 20  # bytes before the JSON


class GlbFile:
    def __init__(self) -> None:
        self._lists: dict[str, list[Any]] = {}
        self._buffer = bytearray()
        self._known: dict[object, int] = {}

    def append(self, kind: str, item: dict[str, Any]) -> int:
        """Gives the index by which others refer to it."""
        self._lists.setdefault(kind, []).append(item)
        return len(self._lists[kind]) - 1

    def shared(self, kind: str, item: dict[str, Any]) -> int:
        """As `append`, but equal items are stored once."""
        if (key := (kind, json.dumps(item))) not in self._known:
            self._known[key] = self.append(kind, item)
        return self._known[key]

    def stretch(self, data: bytes, target: int | None = None, width: int = 0) -> int:
        if (key := (data, target, width)) not in self._known:
            place = {"buffer": 0, "byteOffset": len(self._buffer), "byteLength": len(data)}
            self._known[key] = self.append("bufferViews", place | ({"target": target} if target else {}))
            self._buffer += data + bytes(-len(data) % 4)
        return self._known[key]

    def numbers(self, values: Array, target: int | None = None) -> int:
        """An accessor of single numbers, or of rows of them."""
        rows = values.reshape(len(values), -1).astype("<u4" if target == INDICES else "<f4")
        accessor = {
            "bufferView": self.stretch(rows.tobytes(), target, rows.shape[1]),
            "componentType": _COMPONENTS[rows.dtype],
            "type": _TYPES[rows.shape[1]],
            "count": len(rows),
            "min": rows.min(axis=0).tolist(),
            "max": rows.max(axis=0).tolist(),
        }
        return self.shared("accessors", accessor)

    def write(self, file: BinaryIO) -> None:
        buffers = {"buffers": [{"byteLength": len(self._buffer)}]} if self._buffer else {}
        text = _compact({"asset": _ASSET, "scene": 0, **self._lists, **buffers})
        chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", bytes(self._buffer))]
        chunks = [(kind, data) for kind, data in chunks if data]
        file.write(struct.pack("<4sII", b"glTF", 2, 12 + sum(8 + len(data) for _, data in chunks)))
        for kind, data in chunks:
            file.writelines([struct.pack("<I4s", len(data), kind), data])


def is_ours(start: bytes) -> bool:
    """Any other program that saves the file again names itself as its generator."""
    return start[_HEADERS:].startswith(_compact({"asset": _ASSET})[:-1])


def _compact(document: object) -> bytes:
    return json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
