"""The rig that a scenario is played on: its interface, the live one and the simulated one."""
