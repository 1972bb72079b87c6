"""What every layer stands on: the sandbox, model clients, settings and errors."""
