"""Web pages, written with Beautiful Soup and drawn by Chromium."""
