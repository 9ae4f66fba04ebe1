"""The native window, its loop, and each platform's ways."""
