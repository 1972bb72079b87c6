"""Skills and the folders that hold them."""
