"""The panels: all use of ImGui but the painting of its lists."""
