"""A run as a glTF animation: a node for the vehicle, the target and the scenery, each with its parts."""

import io
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from kinelab.app.output.export.actors import Actor, Cast
from kinelab.app.output.export.glb_file import INDICES, VERTICES, GlbFile
from kinelab.app.views.shapes import Colour, Mesh, Patch
from kinelab.physics.core.compiler import Array

# glTF has y up. The world's (x, y, z) is stored as (x, z, -y), which Blender turns back into (x, y, z).
_WORLD = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
# In its own axes a glTF model faces +z, with x to its left.
_OWN = np.array([[0.0, 1, 0], [0, 0, 1], [1, 0, 0]])
_MOST_PAINTS = 32  # a mesh with more colours has them on its corners, and not as materials
_STILL = 1e-7  # a change smaller than this is rounding
_REPEAT, _CLAMP = 10497, 33071


def write_glb(cast: Cast, title: str, file: BinaryIO) -> None:
    writer = _Writer(np.array(cast.times) - cast.times[0])
    roots = [writer.node(role, actor, _WORLD) for role, actor in cast.groups.items()]
    writer.file.append("scenes", {"name": title, "nodes": roots})
    if writer.channels:
        animation = {"name": title, "channels": writer.channels, "samplers": writer.samplers}
        writer.file.append("animations", animation)
    writer.file.write(file)


class _Writer:
    def __init__(self, times: Array) -> None:
        self.file, self._times = GlbFile(), times
        self.channels: list[dict[str, Any]] = []
        self.samplers: list[dict[str, Any]] = []
        self._meshes: dict[tuple[Mesh, Colour | None], int] = {}
        self._images: dict[int, int] = {}  # by the identity of their pixels

    def node(self, name: str, actor: Actor, outer: Array) -> int:
        """`outer` turns the axes that the actor was placed in into its parent's."""
        node: dict[str, Any] = {"name": name}
        index = self.file.append("nodes", node)
        if actor.mesh:
            node["mesh"] = self._mesh(actor.mesh, actor.ghost)
        if actor.frames:
            for path, frames, values, steps in self._motion(actor, outer):
                node[path] = values[0].tolist()
                # The vehicle always has keys, so that the animation lasts as long as the run.
                if np.ptp(values, axis=0).max() > _STILL or (name, path) == ("vehicle", "translation"):
                    self._animate(index, path, self._times[frames], values, steps)
        if actor.parts:
            inner = _OWN if actor.frames else outer
            node["children"] = [
                self.node(f"{name}_{n}", part, inner) for n, part in enumerate(actor.parts, 1)
            ]
        return index

    def _motion(self, actor: Actor, outer: Array) -> Iterator[tuple[str, Array, Array, bool]]:
        """Each property, its frames, its values, and whether it jumps from one to the next."""
        frames, (positions, axes) = np.array(actor.frames), actor.placings()
        axes = outer @ axes @ _OWN.T
        scales = np.linalg.norm(axes, axis=1)
        scales[:, 0] *= np.where(np.linalg.det(axes) < 0, -1, 1)
        turns = Rotation.from_matrix(axes / scales[:, None]).as_quat()
        # A quaternion and its negative are one attitude, but a player would go the long way between them.
        turns[1:] *= np.cumprod(np.where((turns[1:] * turns[:-1]).sum(axis=1) < 0, -1, 1))[:, None]
        yield "translation", frames, positions @ outer.T, False
        yield "rotation", frames, turns, False
        if actor.mesh:  # glTF cannot hide a node, so a part that is not there has no size
            around = np.unique(np.clip([0, *(frames - 1), *frames, *(frames + 1)], 0, len(self._times) - 1))
            sizes = np.zeros((len(around), 3))
            sizes[np.searchsorted(around, frames)] = scales
            yield "scale", around, sizes, bool(np.ptp(scales, axis=0).max() <= _STILL)

    def _animate(self, node: int, path: str, times: Array, values: Array, steps: bool) -> None:
        if steps:
            jumps = np.append(True, np.abs(np.diff(values, axis=0)).max(axis=1) > _STILL)
            times, values = times[jumps], values[jumps]
        times, kept = np.unique(times.astype(np.float32), return_index=True)
        sampler = {"input": self.file.numbers(times), "output": self.file.numbers(values[kept])}
        self.channels.append({"sampler": len(self.samplers), "target": {"node": node, "path": path}})
        self.samplers.append(sampler | {"interpolation": "STEP" if steps else "LINEAR"})

    def _mesh(self, mesh: Mesh, ghost: Colour | None) -> int:
        if (mesh, ghost) not in self._meshes:
            patches = mesh.patches or [Patch(0, len(mesh.indices), None, (True, True), 0, mesh.two_sided)]
            primitives = [each for patch in patches for each in self._primitives(mesh, patch, ghost)]
            self._meshes[mesh, ghost] = self.file.append("meshes", {"primitives": primitives})
        return self._meshes[mesh, ghost]

    def _primitives(self, mesh: Mesh, patch: Patch, ghost: Colour | None) -> Iterator[dict[str, Any]]:
        """One for each paint, because not every engine shows the colours of corners unasked."""
        faces = mesh.indices[patch.first : patch.first + patch.size].reshape(-1, 3)
        finishes, paint_of = np.unique(mesh.vertices[faces, 6:10].reshape(-1, 4), axis=0, return_inverse=True)
        paints = paint_of.reshape(-1, 3)
        if ghost:
            yield self._primitive(mesh, faces, patch, ghost, finishes[:, 3].mean())
        elif len(finishes) <= _MOST_PAINTS and (paints == paints[:, :1]).all():
            for number, (red, green, blue, gloss) in enumerate(finishes.tolist()):
                yield self._primitive(
                    mesh, faces[paints[:, 0] == number], patch, (red, green, blue, 1), gloss
                )
        else:
            yield self._primitive(mesh, faces, patch, None, finishes[:, 3].mean())

    def _primitive(
        self, mesh: Mesh, faces: Array, patch: Patch, colour: Colour | None, gloss: float
    ) -> dict[str, Any]:
        """With no `colour`, the corners keep their own."""
        used, indices = np.unique(faces.ravel(), return_inverse=True)
        rows = mesh.vertices[used]
        normals = np.where(rows[:, 3:6].any(axis=1, keepdims=True), rows[:, 3:6], (0, 0, 1))
        attributes = {
            "POSITION": rows[:, :3] @ _OWN.T,
            "NORMAL": normals / np.linalg.norm(normals, axis=1, keepdims=True) @ _OWN.T,
        }
        if colour is None:
            attributes["COLOR_0"] = _linear(rows[:, 6:9])
        if patch.texture is not None:
            attributes["TEXCOORD_0"] = rows[:, 10:12]
        return {
            "attributes": {name: self.file.numbers(values, VERTICES) for name, values in attributes.items()},
            "indices": self.file.numbers(indices, INDICES),
            "material": self._material(patch, colour or (1, 1, 1, 1), gloss),
        }

    def _material(self, patch: Patch, colour: Colour, gloss: float) -> int:
        finish: dict[str, Any] = {
            "baseColorFactor": [*_linear(np.array(colour[:3])).tolist(), colour[3]],
            "metallicFactor": 0,
            "roughnessFactor": round(1 - 0.8 * min(max(float(gloss), 0), 1), 3),
        }
        name = bytes(round(255 * min(max(part, 0), 1)) for part in colour[:3]).hex()
        material = {"name": f"paint_{name}", "pbrMetallicRoughness": finish, "doubleSided": patch.two_sided}
        if patch.texture is not None:
            finish["baseColorTexture"] = {"index": self._texture(patch.texture, patch.repeats)}
        if colour[3] < 1:
            material["alphaMode"] = "BLEND"
        elif patch.cutoff > 0:
            material |= {"alphaMode": "MASK", "alphaCutoff": patch.cutoff}
        return self.file.shared("materials", material)

    def _texture(self, pixels: Array, repeats: tuple[bool, bool]) -> int:
        if id(pixels) not in self._images:
            Image.fromarray(pixels).save(png := io.BytesIO(), "PNG")
            image = {"bufferView": self.file.stretch(png.getvalue()), "mimeType": "image/png"}
            self._images[id(pixels)] = self.file.shared("images", image)
        across, down = (_REPEAT if repeat else _CLAMP for repeat in repeats)
        sampler = self.file.shared("samplers", {"wrapS": across, "wrapT": down})
        return self.file.shared("textures", {"source": self._images[id(pixels)], "sampler": sampler})


def _linear(srgb: Array) -> Array:
    srgb = np.clip(srgb, 0, 1)
    return np.clip(np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4), 0, 1)
