"""How a scene declares itself: its parameters, channels, events and kernel."""
