"""Code that is sent to the editor as text, and never imported here."""
