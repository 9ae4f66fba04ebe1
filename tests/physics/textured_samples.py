"""A square that faces +x, with a texture of four coloured quarters, as glTF and as an Orbiter mesh."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
QUARTERS = [[RED, GREEN], [BLUE, WHITE]]  # as they are seen from in front
MSH = """MSHX1
GROUPS 2
MATERIAL 1
TEXTURE 1
GEOM 3 1
1 1 0 0 0 1 0 0
-1 1 0 0 0 1 1 0
1 -1 0 0 0 1 0 1
0 1 2
NONORMAL
GEOM 3 1 ; keeps the texture of the group before
-1 1 0 1 0
-1 -1 0 1 1
1 -1 0 0 1
0 1 2
MATERIALS 1
paint
MATERIAL paint
1 1 1 1
1 1 1 1
0 0 0 1
0 0 0 1
TEXTURES 1
Wren\\HULL.dds D
"""


def picture_bytes(kind="PNG", **options):
    file = io.BytesIO()
    Image.fromarray(np.array(QUARTERS, np.uint8)).resize((16, 16), Image.Resampling.NEAREST).save(
        file, kind, **options
    )
    return file.getvalue()


def orbiter_square(folder):
    for name, data in (
        ("Meshes/Wren/wren.msh", MSH.encode()),
        ("TEXTURES/wren/hull.DDS", picture_bytes("DDS", pixel_format="DXT1")),
    ):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder / "Meshes/Wren/wren.msh"


def gltf_square(folder, kept="embedded", picture=None, **material):
    """Its picture is `kept` "embedded", "beside" it, or in its "glb"."""
    picture, order = picture or picture_bytes(), [0, 2, 1, 1, 2, 3]
    corners = np.array([(-1, 1, 0), (1, 1, 0), (-1, -1, 0), (1, -1, 0)], "<f4")[order].tobytes()
    data = corners + np.array([(0, 0), (1, 0), (0, 1), (1, 1)], "<f4")[order].tobytes()
    spans = [(0, 72), (72, 48), (120, len(picture))]
    images = {
        "embedded": {"uri": f"data:image/png;base64,{base64.b64encode(picture).decode()}"},
        "beside": {"uri": "My%20Skins/Skin.png"},
        "glb": {"bufferView": 2},
    }
    document = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, **material}}],
        "textures": [{"source": 0}],
        "images": [images[kept]],
        "accessors": [
            {"bufferView": n, "componentType": 5126, "count": 6, "type": kind}
            for n, kind in enumerate(("VEC3", "VEC2"))
        ],
        "bufferViews": [{"buffer": 0, "byteOffset": start, "byteLength": size} for start, size in spans],
        "buffers": [{} if kept == "glb" else {"uri": f"data:;base64,{base64.b64encode(data).decode()}"}],
    }
    text = json.dumps(document, indent=1).encode()
    if kept == "beside":
        (folder / "my skins").mkdir(exist_ok=True)
        (folder / "my skins" / "skin.png").write_bytes(picture)
    if kept == "glb":
        chunks = (
            struct.pack("<I4s", len(text), b"JSON")
            + text
            + struct.pack("<I4s", 120 + len(picture), b"BIN\0")
            + data
            + picture
        )
        text = struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
    path = folder / ("square.glb" if kept == "glb" else "square.gltf")
    path.write_bytes(text)
    return path
