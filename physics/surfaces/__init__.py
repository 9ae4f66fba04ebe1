"""The geometry of mending a mesh, in plain numpy. core/mesh_repair.py puts the steps in order."""
