"""What to run: the format, the expression language, the game's facts and the generators."""
