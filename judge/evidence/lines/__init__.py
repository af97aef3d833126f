"""The mod's log lines as typed records, a file per subject. `grammar.read` finds them."""
