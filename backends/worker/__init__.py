"""What the built-in workers share. It runs in the sandbox, so it needs only the standard library."""
