"""Small meshes with known answers, written in each format."""

import io
import struct
import zipfile

import numpy as np
import trimesh

from kinelab.physics import Scenario
from kinelab.physics.scenes.splashdown.hull import hull_of

FORMATS = (
    "stl",
    "ascii.stl",
    "obj",
    "ply",
    "ascii.ply",
    "glb",
    "gltf",
    "msh",
    "3mf",
    "off",
    "gdf",
    "mar",
    "mixed.ply",
)


def box(size, centre=(0, 0, 0)):
    return trimesh.creation.box(size).apply_translation(centre)


def barge():
    """60 m by 10 m by 10 m, with its keel at z = 0."""
    return box((60, 10, 10), (30, 0, 5))


def joined(*meshes):
    return trimesh.util.concatenate(meshes)


def with_faces(mesh, faces):
    return trimesh.Trimesh(mesh.vertices, faces, process=False)


def without_top(mesh):
    return with_faces(mesh, mesh.faces[mesh.face_normals[:, 2] < 0.9])


def msh_text(mesh):
    """Orbiter's frame is a mirror of ours, so the same order of corners is clockwise there."""
    vertices = [f"{-y:g} {z:g} {x:g} 0 0 0 ; no normal" for x, y, z in mesh.vertices]
    faces = [f"{a} {c} {b}" for a, b, c in mesh.faces]
    head = ["MSHX1", "GROUPS1", "label hull", "MATERIAL 1", f"GEOM {len(vertices)} {len(faces)}"]
    paint = ["MATERIALS 1", "red", "MATERIAL red", "0.8 0.1 0.1 1", "0 0 0 1", "0 0 0 1 20", "0 0 0 1"]
    return "\n".join([*head, *vertices, *faces, *paint, ""])


def three_mf(model, **others):
    """`model` is the XML within the model's tag, after its attributes."""
    core = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
    link = '<Relationship Target="/3D/a.model" Type="http://schemas.microsoft.com/3dmodel"/>'
    parts = {"_rels/.rels": f"<Relationships>{link}</Relationships>"}
    parts |= {
        f"3D/{n}.model": f'<model xmlns="{core}" {x}</model>' for n, x in {"a": model, **others}.items()
    }
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return data.getvalue()


def three_mf_object(mesh, attributes='id="1"'):
    vertices = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in mesh.vertices)
    faces = "".join(f'<triangle v1="{a}" v2="{b}" v3="{c}"/>' for a, b, c in mesh.faces)
    inner = f"<vertices>{vertices}</vertices><triangles>{faces}</triangles>"
    return f"<object {attributes}><mesh>{inner}</mesh></object>"


def gdf_text(mesh, symmetry="0 0", gravity=9.81):
    corners = [f"{x} {y} {z}" for x, y, z in mesh.vertices[mesh.faces[:, (0, 1, 2, 2)].ravel()]]
    return "\n".join(
        ["a hull", f"1 {gravity} ULEN GRAV", f"{symmetry} ISX ISY", str(len(mesh.faces)), *corners, ""]
    )


def nemoh_text(mesh, symmetry=0):
    nodes = [f"{n} {x} {y} {z}" for n, (x, y, z) in enumerate(mesh.vertices, start=1)]
    panels = [f"{a} {b} {c} {a}" for a, b, c in mesh.faces + 1]
    return "\n".join([f"2 {symmetry}", *nodes, "0 0. 0. 0.", *panels, "0 0 0 0", ""])


def mixed_ply(mesh, order="<"):
    """Binary. The first face is a quad, with one corner twice, and each face has a colour after it."""
    faces = [[*mesh.faces[0], mesh.faces[0][2]], *mesh.faces[1:]]
    head = [
        f"ply\nformat binary_{'little' if order == '<' else 'big'}_endian 1.0",
        f"element vertex {len(mesh.vertices)}",
        *(f"property float {axis}" for axis in "xyz"),
        f"element face {len(faces)}\nproperty list uchar int vertex_indices",
        "property uchar red\nend_header\n",
    ]
    rows = (struct.pack(f"{order}B{len(face)}iB", len(face), *face, 255) for face in faces)
    return "\n".join(head).encode() + mesh.vertices.astype(f"{order}f4").tobytes() + b"".join(rows)


def mesh_bytes(mesh, form):
    own = {"msh": msh_text, "gdf": gdf_text, "mar": nemoh_text, "mixed.ply": mixed_ply}
    if form in ("gltf", "glb"):  # y up and z forward
        mesh = trimesh.Trimesh(mesh.vertices[:, (1, 2, 0)], mesh.faces, process=False)
    if form in own:
        data = own[form](mesh)
    elif form == "3mf":
        data = three_mf(
            f'unit="meter"><resources>{three_mf_object(mesh)}</resources><build><item objectid="1"/></build>'
        )
    elif form == "gltf":
        data = trimesh.exchange.gltf.export_gltf(mesh, embed_buffers=True)["model.gltf"]
    elif form == "ascii.ply":
        data = mesh.export(file_type="ply", encoding="ascii")
    else:
        data = mesh.export(file_type="stl_ascii" if form == "ascii.stl" else form)
    return data.encode() if isinstance(data, str) else data


def saved(mesh, folder, form="stl", name="hull"):
    path = folder / f"{name}.{form}"
    path.write_bytes(mesh_bytes(mesh, form))
    return path


def afloat_hull(path, **settings):
    given = {f"hull_{name}": value for name, value in settings.items()}
    return hull_of(Scenario("splashdown", {"hull": "mesh", "hull_file": path, **given}).values)


def arms(result):
    return np.array([row.gz for row in result.curve])
