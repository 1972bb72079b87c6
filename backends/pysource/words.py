"""Identifiers as words."""

import re


def words(identifier: str) -> list[str]:
    """`rainbowLights2`, `rainbow_lights` and `Rainbow lights` all give rainbow, lights."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", identifier)
    return re.findall(r"[^\W\d_]+", spaced.lower())
