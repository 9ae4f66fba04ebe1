"""The triangles of a glTF 2.0 file's default scene, posed as it stands before any animation."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError
from kinelab.physics.formats.mesh_readers.gltf_data import Document
from kinelab.physics.formats.mesh_readers.parsed import AGAIN, Assembly, Parsed, single_grain, within_limit

_INSTANCING, _VISIBILITY = "EXT_mesh_gpu_instancing", "KHR_node_visibility"
_KNOWN = ("KHR_mesh_quantization", _INSTANCING, _VISIBILITY)
_FOR_LOOKS = (
    "KHR_materials_",
    "KHR_technique",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_lights_",
    "EXT_lights_",
)
_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_MOST_NODES = 200_000


def read_gltf(data: bytes, path: Path) -> Parsed:
    document = Document(data, path.parent)
    for name in map(str, document.json.get("extensionsRequired", [])):
        if "compression" in name:
            raise InputError(f"it is compressed with {name[:60]!r}; {AGAIN} without compression")
        if name not in _KNOWN and not name.startswith(_FOR_LOOKS):
            raise InputError(f"it requires the extension {name[:60]!r}, which Kinelab lacks; {AGAIN} without")
    assembly, grain = Assembly(), 0.0
    for _, vertices, faces, placements, step in primitives(document):
        for placement in placements:
            assembly.add(vertices, faces, placement)
        grain = max(grain, step)
    return Parsed(*assembly.whole(), grain=grain, buffers=document.hashes)


class Primitive(NamedTuple):
    given: dict[str, Any]
    vertices: Array
    faces: Array
    placements: Array  # a 4 by 4 matrix for each instance
    grain: float


def primitives(document: Document) -> Iterator[Primitive]:
    nodes = list(_nodes(document))
    places = {index: placement for index, _, placement, _ in nodes}
    for _, node, placement, visible in nodes:
        if "mesh" not in node or not visible:
            continue
        mesh = document.item("meshes", node["mesh"])
        for primitive in mesh["primitives"]:
            if primitive.get("mode", _TRIANGLES) < _TRIANGLES or "POSITION" not in primitive["attributes"]:
                continue
            stored = document.read(primitive["attributes"]["POSITION"], "VEC3")
            vertices, faces = stored.astype(float), _faces(document, primitive, len(stored))
            weights = node.get("weights", mesh.get("weights", []))
            for weight, target in zip(weights, primitive.get("targets", []), strict=False):
                if weight and "POSITION" in target:
                    vertices += weight * document.read(target["POSITION"], "VEC3").astype(float)
            if "skin" in node and "JOINTS_0" in primitive["attributes"]:  # its joints alone place it
                skin = document.item("skins", node["skin"])
                posed = _skinned(document, vertices, primitive["attributes"], skin, places)
                yield Primitive(primitive, posed, faces, np.eye(4)[None], 0.0)
                continue
            instances = _instances(document, node)
            within_limit(len(instances) * max(len(faces), 1))
            grain = (
                single_grain(vertices) * np.abs(placement[:3, :3]).max()
                if stored.dtype == np.float32
                else 0.0
            )
            yield Primitive(primitive, vertices, faces, placement @ instances, grain)


def _nodes(document: Document) -> Iterator[tuple[int, dict[str, Any], Array, bool]]:
    """Each node of the scene, with its number, its place in the world and whether it is shown."""
    if document.json.get("scenes"):
        roots = document.item("scenes", document.json.get("scene", 0)).get("nodes", [])
    else:
        every = document.json.get("nodes", [])
        roots = sorted(
            set(range(len(every))) - {child for node in every for child in node.get("children", [])}
        )
    waiting = [(root, np.eye(4), True, 0) for root in reversed(roots)]
    for _ in range(_MOST_NODES):
        if not waiting:
            return
        index, above, visible, depth = waiting.pop()
        node = document.item("nodes", index)
        if depth >= len(document.json["nodes"]):
            raise InputError(f"node {index} is among its own children; {AGAIN}")
        if "matrix" in node:
            placement = above @ np.array(node["matrix"], float).reshape(4, 4).T
        else:
            placement = (
                above
                @ _placements(**{k: [node[k]] for k in ("translation", "rotation", "scale") if k in node})[0]
            )
        visible = visible and node.get("extensions", {}).get(_VISIBILITY, {}).get("visible", True)
        yield index, node, placement, visible
        waiting += [(child, placement, visible, depth + 1) for child in reversed(node.get("children", []))]
    raise InputError(f"its scene has over {_MOST_NODES:,} nodes; join its parts")


def _placements(
    translation: Any = ((0, 0, 0),), rotation: Any = ((0, 0, 0, 1),), scale: Any = ((1, 1, 1),)
) -> Array:
    """A 4 by 4 matrix for each row: it scales, then turns by a quaternion x, y, z, w, then moves."""
    from scipy.spatial.transform import Rotation

    matrices = np.tile(np.eye(4), (max(len(translation), len(rotation), len(scale)), 1, 1))
    turns = Rotation.from_quat(np.array(rotation, float)).as_matrix()
    matrices[:, :3, :3] = turns * np.array(scale, float).reshape(len(scale), 1, 3)
    matrices[:, :3, 3] = np.array(translation, float).reshape(len(translation), 3)
    return matrices


def _instances(document: Document, node: dict[str, Any]) -> Array:
    given = node.get("extensions", {}).get(_INSTANCING, {}).get("attributes", {})
    kinds = {"TRANSLATION": "VEC3", "ROTATION": "VEC4", "SCALE": "VEC3"}
    rows = {name.lower(): document.read(given[name], kind) for name, kind in kinds.items() if name in given}
    if any(len(column) > _MOST_NODES for column in rows.values()):
        raise InputError(f"a mesh has over {_MOST_NODES:,} instances; join its parts")
    return _placements(**rows) if rows else np.eye(4)[None]


def _faces(document: Document, primitive: dict[str, Any], count: int) -> Array:
    given = (
        document.read(primitive["indices"], "SCALAR")[:, 0] if "indices" in primitive else np.arange(count)
    )
    corners, mode = given.astype(np.int64), primitive.get("mode", _TRIANGLES)
    if mode == _TRIANGLES:
        return corners.reshape(-1, 3)
    n = np.arange(len(corners) - 2)
    order = {_STRIP: (n, n + 1 + n % 2, n + 2 - n % 2), _FAN: (n + 1, n + 2, 0 * n)}[mode]
    return corners[np.column_stack(order)]


def _skinned(
    document: Document,
    vertices: Array,
    attributes: dict[str, Any],
    skin: dict[str, Any],
    places: dict[int, Array],
) -> Array:
    joints = np.array([places[joint] for joint in skin["joints"]])
    if "inverseBindMatrices" in skin:
        binds = document.read(skin["inverseBindMatrices"], "MAT4").reshape(-1, 4, 4)
        joints = joints @ binds[: len(joints)].transpose(0, 2, 1)
    posed, total, points = (
        np.zeros_like(vertices),
        np.zeros((len(vertices), 1)),
        np.insert(vertices, 3, 1, axis=1),
    )
    for name in (name for name in attributes if name.startswith("JOINTS_")):
        weights = document.read(attributes[name.replace("JOINTS", "WEIGHTS")], "VEC4")
        for joint, weight in zip(document.read(attributes[name], "VEC4").T, weights.T, strict=True):
            posed += weight[:, None] * np.einsum("nij,nj->ni", joints[joint, :3], points)
            total += weight[:, None]
    return np.asarray(posed / np.where(total > 0, total, 1))
