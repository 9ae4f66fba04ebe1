"""What leaves the lab as a picture, a video or a chart. It needs no window, thread or ImGui."""
