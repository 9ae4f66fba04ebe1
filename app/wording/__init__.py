"""Names and results in words, for the panels and the commands alike."""
