"""Small meshes with known answers, written in each format."""

import numpy as np
import trimesh

FORMATS = ("stl", "ascii.stl", "obj", "ply", "ascii.ply", "glb", "gltf", "msh")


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


def mesh_bytes(mesh, form):
    if form == "msh":
        data = msh_text(mesh)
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


def arms(result):
    return np.array([row.gz for row in result.curve])
