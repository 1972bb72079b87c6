"""PowerPoint decks, written with python-pptx and drawn by LibreOffice."""
