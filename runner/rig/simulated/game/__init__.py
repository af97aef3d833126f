"""The game as it is without the mod: title menu, rooms, actors and fights."""
