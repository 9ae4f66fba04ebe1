"""The pages and dialogs for a user's own gear and hull, and for maps of outcomes."""
