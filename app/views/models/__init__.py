"""The vehicles, modelled in code. Each is in its own axes: x forward, y left, z up, in metres."""
