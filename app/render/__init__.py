"""All use of moderngl: the world, the shapes, and the drawing of ImGui's lists."""
