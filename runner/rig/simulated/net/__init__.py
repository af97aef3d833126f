"""The relay, the runtimes and the links between them."""
