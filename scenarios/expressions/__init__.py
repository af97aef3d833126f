"""The expression language: Python syntax over plain data and the declared functions."""
