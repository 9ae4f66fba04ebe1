"""Static answers and studies built on the scenes."""
