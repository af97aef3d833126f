"""`hp-ledger` and `target-ledger`: one boss with one HP pool, who goes for a standing seat."""
