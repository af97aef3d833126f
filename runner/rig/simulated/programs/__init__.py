"""The command-line tools, as coroutines over a world."""
