"""Tools for rewriting Python source in place, so that its comments and layout survive."""
