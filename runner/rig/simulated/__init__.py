"""A rig with no game: a small model of the games, the mod and the relay, behind the same wire."""
