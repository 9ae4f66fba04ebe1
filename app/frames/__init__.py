"""From a run and a camera to a frame: what is where in one picture, with no graphics library loaded."""
