"""Domains: one folder each, behind the interface in `base`."""
