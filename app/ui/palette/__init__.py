"""The search of every action, page, parameter and preset, which Ctrl+K opens."""
