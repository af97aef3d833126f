"""What the simulator says of its own limits, so that the judge does not blame the mod for them."""

# Starts a line in a simulated game's log. What it names is missing until that game's next load.
NOT_MODELLED = "SIMULATOR: not modelled: "
