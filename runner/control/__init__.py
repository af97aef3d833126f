"""Command and read a game, in the same way on the live rig and the simulated one."""
