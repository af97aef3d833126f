"""Facts about the game and the mod. Each address and id is written here once."""
