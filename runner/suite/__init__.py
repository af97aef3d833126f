"""Many runs: their order, where each is played, and what they add up to."""
