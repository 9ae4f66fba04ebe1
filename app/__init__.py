"""The command line, the window and everything that draws."""
