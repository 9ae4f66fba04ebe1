"""The threads behind the window, and the immutable messages that come out of them."""
