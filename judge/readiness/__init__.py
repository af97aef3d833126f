"""Whether the seats are in step. The runner polls these, and the judge asks them again."""
