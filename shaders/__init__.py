"""GLSL sources, read by the renderer."""
