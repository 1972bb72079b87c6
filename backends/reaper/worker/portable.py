"""Opening and saving a project, and giving it to a skill through the portable `reaper_python`."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import api, limits
from .midi_file import import_midi
from .project import Project


def load(file: Path | None) -> Project:
    if file is None:
        return Project()
    is_midi = file.suffix.lower() in (".mid", ".midi")
    return import_midi(file) if is_midi else Project(file.read_text("utf-8-sig", "surrogateescape"))


@contextlib.contextmanager
def applying(project: Project, parameters: dict[str, Any]) -> Iterator[None]:
    api.install(project)
    yield
    if limits.asked:
        limits.lack(limits.asked[0])


def save(project: Project, file: Path) -> None:
    file.write_text(project.text(), "utf-8", "surrogateescape")


def deliver(file: Path, result: Path) -> None:
    shutil.copyfile(file, result)
