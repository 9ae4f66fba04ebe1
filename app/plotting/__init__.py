"""What plots show, worked out once for the window and for paper."""
