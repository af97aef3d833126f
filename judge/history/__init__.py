"""What many runs say together. Only `tables` needs pandas."""
