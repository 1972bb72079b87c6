"""Renders and findings, as the commands that make them report them."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...runtime.files import path_text, user_path, write_atomically
from .common import say

if TYPE_CHECKING:
    from ...backends.base import Rendering


def save_renders(rendering: "Rendering", folder: Path, stem: str) -> dict[str, Any]:
    files = rendering.pictures | rendering.sounds
    paths = [user_path(folder).resolve() / f"{stem}.{name}" for name in files]
    for path, data in zip(paths, files.values(), strict=True):
        write_atomically(path, data)
    return {
        "renders": [*map(path_text, paths)],
        "findings": [one.model_dump() for one in rendering.findings],
        "notes": rendering.notes,
    }


def say_renders(report: dict[str, Any]) -> None:
    for warning in report.get("warnings", []):
        say(f"Warning: {warning}")
    for path in report["renders"]:
        say(f"Render: {path}")
    for note in report.get("notes", []):
        say(f"Note: {note}")
    for finding in report["findings"]:
        say("{kind} ({where}): {message}".format(**finding))
