"""Shipped skills. This package holds data only."""
