"""Run folder in, verdict out."""
