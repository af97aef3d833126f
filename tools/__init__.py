"""Benchmarks and stand-in executables. Not part of the wheel."""
