"""Real processes in the place of kh2ctl, the relay, the runtime and the game."""
