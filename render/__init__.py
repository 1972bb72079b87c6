"""Files as pictures, with one package for each tool; and measurements on pictures."""
