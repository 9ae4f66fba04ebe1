"""A glTF file's base colours: each material's factor and texture, and the vertices' own colours."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.formats.mesh_readers.gltf import primitives
from kinelab.physics.formats.mesh_readers.gltf_data import Document
from kinelab.physics.formats.mesh_readers.materials import BLENDED_CUTOFF, Material, Part, Textures

_CLAMPED, _MIRRORED = 33071, 33648
_UNPAINTED = (0.68, 0.7, 0.74)  # linear, for a primitive with no material


def gltf_parts(data: bytes, path: Path, textures: Textures) -> list[Part]:
    document = Document(data, path.parent)
    materials: dict[Any, _Material] = {}
    pieces: dict[Any, list[tuple[Array, Array, Array]]] = {}
    for primitive, vertices, faces, placements, _ in primitives(document):
        index, attributes = primitive.get("material"), primitive["attributes"]
        if index not in materials:
            materials[index] = _Material(document, index, textures)
        material = materials[index]
        if material.clear:
            continue
        colours, places = (
            material.colours(attributes, len(vertices)),
            material.places(attributes, len(vertices)),
        )
        for placement in placements:
            corners = faces[:, ::-1] if np.linalg.det(placement[:3, :3]) < 0 else faces
            placed = vertices[corners] @ placement[:3, :3].T + placement[:3, 3]
            pieces.setdefault(index, []).append((placed, colours[corners], places[corners]))
    parts = []
    for index, found in pieces.items():
        placed, colours, places = (np.concatenate(column) for column in zip(*found, strict=True))
        parts.append(Part(placed, colours, places, materials[index].drawn))
    return parts


class _Material:
    def __init__(self, document: Document, index: Any, textures: Textures) -> None:
        self._document, self._given = document, index is not None
        given: dict[str, Any] = document.item("materials", index) if self._given else {"doubleSided": True}
        metal = given.get("pbrMetallicRoughness", {})
        glossy = given.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness", {})
        factor = metal.get("baseColorFactor") or glossy.get("diffuseFactor", (1, 1, 1, 1))
        self._factor = np.array(factor, float).reshape(4)
        self._use = metal.get("baseColorTexture") or glossy.get("diffuseTexture", {})
        self._spans = np.ones(2)  # of the texture's places, across the picture that is drawn

        cutoffs = {"MASK": float(given.get("alphaCutoff", 0.5)), "BLEND": BLENDED_CUTOFF}
        cutoff = cutoffs.get(given.get("alphaMode", ""), 0.0)
        self.clear = self._factor[3] < cutoff
        self.drawn = Material(
            None, (True, True), cutoff / max(self._factor[3], 1e-6), bool(given.get("doubleSided"))
        )
        if self._use and not self.clear:
            self._take_texture(document.item("textures", self._use["index"]), textures)

    def _take_texture(self, texture: dict[str, Any], textures: Textures) -> None:
        document = self._document
        # An extension names a picture in another format; the plain one, if there is one, is its stand-in.
        offers = [texture, *texture.get("extensions", {}).values()]
        source = next((offer["source"] for offer in offers if "source" in offer), None)
        if source is None:
            return
        image = document.item("images", source)
        address = str(image.get("uri", "data:"))
        name = str(image.get("name") or f"number {source}") if address.startswith("data:") else address
        pixels = textures.get(source, name, lambda: document.image(source))
        sampler = document.item("samplers", texture["sampler"]) if "sampler" in texture else {}
        across, down = sampler.get("wrapS"), sampler.get("wrapT")
        for axis, wrap in enumerate((across, down)):
            if wrap == _MIRRORED and pixels is not None:
                pixels, self._spans[axis] = textures.mirrored(pixels, 1 - axis), 2
        self.drawn = self.drawn._replace(texture=pixels, repeats=(across != _CLAMPED, down != _CLAMPED))

    def colours(self, attributes: dict[str, Any], count: int) -> Array:
        """glTF's are linear."""
        if "COLOR_0" in attributes:
            kind = self._document.item("accessors", attributes["COLOR_0"])["type"]
            own = self._document.read(attributes["COLOR_0"], "VEC4" if kind == "VEC4" else "VEC3")
            linear = own[:, :3] * self._factor[:3]
        else:
            linear = np.tile(self._factor[:3] if self._given else _UNPAINTED, (count, 1))
        return np.asarray(np.clip(linear, 0, 1) ** (1 / 2.2), np.float32)

    def places(self, attributes: dict[str, Any], count: int) -> Array:
        moved = self._use.get("extensions", {}).get("KHR_texture_transform", {})
        name = f"TEXCOORD_{moved.get('texCoord', self._use.get('texCoord', 0))}"
        if self.drawn.texture is None or name not in attributes:
            return np.zeros((count, 2), np.float32)
        c, s = math.cos(moved.get("rotation", 0)), math.sin(moved.get("rotation", 0))
        scaled = self._document.read(attributes[name], "VEC2") * np.array(moved.get("scale", (1, 1)), float)
        places = scaled @ np.array([[c, -s], [s, c]]) + np.array(moved.get("offset", (0, 0)), float)
        return np.asarray(places / self._spans, np.float32)
