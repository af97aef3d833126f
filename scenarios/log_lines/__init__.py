"""Which lines a build of the mod can log, and whether a search of its log is for one of them."""
