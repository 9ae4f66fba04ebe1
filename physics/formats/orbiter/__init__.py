"""The files of the Orbiter space flight simulator: touchdown tables in Lua, C++ and .cfg, and .msh meshes."""
