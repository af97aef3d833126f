"""Statistics over many runs. Only `tables` needs pandas."""
