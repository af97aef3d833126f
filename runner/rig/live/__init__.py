"""The rig that drives real programs."""
