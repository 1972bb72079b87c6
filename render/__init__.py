"""Pictures: comparing them, and laying them out."""
