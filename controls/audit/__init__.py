"""Show that a scenario's own asserts can be false, or prove that they cannot."""
