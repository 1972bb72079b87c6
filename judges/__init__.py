"""Judged comparisons: what skills add, with statistics and a report."""
