"""Spoil evidence, or the simulated mod, and require the judge to notice."""

from controls.results import Refused, Results
from controls.run_controls import try_run, try_scenario

__all__ = ["Refused", "Results", "try_run", "try_scenario"]
