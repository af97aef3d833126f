"""`follows` and `never`: rules about any tagged lines, which a scenario states by itself."""
