"""Play one scenario: the step loop, and what runs beside it."""
