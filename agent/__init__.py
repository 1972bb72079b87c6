"""What agents work with: the tools, the selection of skills, and the run loop."""
