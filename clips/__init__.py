"""Record, encode, inspect and pair video."""
