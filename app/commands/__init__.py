"""One module a command: its docstring is its help, and it has `add_arguments` and `execute`.

The other modules hold what the commands share.
"""
