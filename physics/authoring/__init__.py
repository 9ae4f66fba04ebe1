"""Users' own scenes: from a Python file to a Scene, compiled where it can be, with its mistakes caught."""
