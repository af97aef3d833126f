"""Closed-loop players: they read memory and pixels, and press buttons."""
