"""report.html: one page that needs no server and no network."""

# What reading a damaged observation raises. The page is needed most for a run that went badly.
DAMAGED = (LookupError, TypeError, ValueError, AttributeError)
