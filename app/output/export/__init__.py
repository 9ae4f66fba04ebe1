"""A run, or a tuned chase, as a file for another program."""
