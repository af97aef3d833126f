"""Measure each command beside its baseline."""
