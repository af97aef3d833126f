"""The checks of the dual-wield encounter at Axel II."""
