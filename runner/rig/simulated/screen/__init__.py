"""What a game shows. Importing a module of this package loads OpenCV and NumPy."""
