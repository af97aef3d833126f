"""Play a scenario on a rig and record it."""
