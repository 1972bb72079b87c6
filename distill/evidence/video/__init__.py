"""Evidence from a video: its steps, its speech and its topics."""
