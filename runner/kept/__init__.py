"""Keep the games running between commands, in a background process: the keeper."""
