"""The numbers in a glTF 2.0 file: its container, buffers and accessors."""

import base64
import hashlib
import json
import struct
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import decode_text, find_file, read_bytes
from kinelab.physics.formats.mesh_readers.materials import LARGEST_TEXTURE
from kinelab.physics.formats.mesh_readers.parsed import AGAIN, LARGEST_MESH, within_limit

_COMPONENTS = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_MOST_NUMBERS = 200_000_000  # over all reads, since a small file can name one long accessor many times


def _number(text: str) -> float:
    """The specification lets an index be written as 1.0."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


class Document:
    def __init__(self, data: bytes, folder: Path) -> None:
        self._folder, self._embedded, self._numbers = folder, b"", 0
        if data.startswith(b"glTF"):
            version, _, length = struct.unpack_from("<III", data, 4)
            if version != 2:
                raise InputError(f"this is glTF {version}; {AGAIN} as glTF 2.0")
            data, self._embedded = data[20 : 20 + length], data[28 + length :]
        self.json: dict[str, Any] = json.loads(decode_text(data, "the mesh"), parse_float=_number)
        version = str(self.json.get("asset", {}).get("version", "2.0"))
        if version.partition(".")[0] != "2":
            raise InputError(f"this is glTF {version[:8]!r}; {AGAIN} as glTF 2.0")
        self.hashes: list[str] = []
        self._buffers: dict[int, bytes] = {}

    def item(self, kind: str, index: Any) -> dict[str, Any]:
        items = self.json.get(kind, [])
        if not isinstance(index, int) or not 0 <= index < len(items):
            raise InputError(f"it names number {index!r:.20} of its {len(items):,} {kind}; {AGAIN}")
        return dict(items[index])

    def read(self, index: Any, kind: str) -> Array:
        """An accessor's rows, with any sparse values put in, and scaled if it is normalised."""
        accessor = self.item("accessors", index)
        if accessor["type"] != kind:
            raise InputError(f"accessor {index} is not the {kind} that its use needs; {AGAIN}")
        count, width = accessor["count"], _WIDTHS[kind]
        within_limit(count // 3)
        self._numbers += count * width
        if self._numbers > _MOST_NUMBERS:
            raise InputError(f"its meshes hold over {_MOST_NUMBERS:,} numbers; decimate them")
        component = np.dtype(_COMPONENTS[accessor["componentType"]])
        if "bufferView" in accessor:
            rows = self._rows(accessor, component, count, width)
        else:
            rows = np.zeros((count, width), component)
        if sparse := accessor.get("sparse"):
            places = sparse["indices"]
            where = self._rows(places, np.dtype(_COMPONENTS[places["componentType"]]), sparse["count"], 1)
            rows = rows.copy()
            rows[where[:, 0]] = self._rows(sparse["values"], component, sparse["count"], width)
        if accessor.get("normalized") and component.kind != "f":
            return np.asarray(np.maximum(rows / np.iinfo(component).max, -1))
        return rows

    def image(self, index: Any) -> bytes:
        """The bytes of a picture's file, wherever they are kept."""
        image = self.item("images", index)
        if "bufferView" in image:
            view = self.item("bufferViews", image["bufferView"])
            start = view.get("byteOffset", 0)
            return self._buffer(view["buffer"])[start : start + view["byteLength"]]
        if (address := image["uri"]).startswith("data:"):
            return base64.b64decode(address.partition(",")[2])
        return read_bytes(self._beside(address, "the mesh's picture"), LARGEST_TEXTURE)

    def _rows(self, user: dict[str, Any], component: np.dtype[Any], count: int, width: int) -> Array:
        view = self.item("bufferViews", user["bufferView"])
        start, skip, row = view.get("byteOffset", 0), user.get("byteOffset", 0), component.itemsize * width
        stride, buffer = view.get("byteStride") or row, self._buffer(view["buffer"])
        room = min(view["byteLength"], len(buffer) - start)
        if min(start, skip, count, stride - row) < 0 or skip + (count - 1) * stride + row > room:
            raise InputError(f"this is not a whole glTF file (its data runs past its buffer); {AGAIN}")
        return np.ndarray((count, width), component, buffer, start + skip, (stride, component.itemsize))

    def _buffer(self, index: Any) -> bytes:
        address = self.item("buffers", index).get("uri")
        if index not in self._buffers:
            if address is None:
                self._buffers[index] = self._embedded
            elif address.startswith("data:"):
                self._buffers[index] = base64.b64decode(address.partition(",")[2])
            else:
                self._buffers[index] = read_bytes(
                    self._beside(address, f"its buffer {address[:80]!r}"), LARGEST_MESH
                )
                self.hashes.append(hashlib.sha256(self._buffers[index]).hexdigest())
        return self._buffers[index]

    def _beside(self, address: str, what: str) -> Path:
        """Only a file in the mesh's folder or below it is read, whatever the address says."""
        for spelling in (unquote(address.strip()), address.strip()):
            steps = [step for step in spelling.replace("\\", "/").split("/") if step not in ("", ".")]
            for tried in (steps, steps[-1:]):
                local = not any(step == ".." or ":" in step for step in tried)
                if local and (path := find_file(self._folder, tried)):
                    return path
        raise InputError(f"{what} is not beside it; copy that file too, or export a .glb")
