"""One reader for each kind of mesh file. meshes.py chooses among them."""
