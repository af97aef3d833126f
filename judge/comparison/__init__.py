"""What differs between one run and good runs of the same scenario."""
