"""The user's work in a window: runs, tabs, files, recovery and settings. It imports no ImGui."""
