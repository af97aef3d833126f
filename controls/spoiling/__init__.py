"""Ways to make an altered copy of a run's evidence. Nothing here touches the run folder."""
