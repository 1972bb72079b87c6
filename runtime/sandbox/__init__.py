"""Where untrusted code runs: confinement, warm workers, and their limits."""
