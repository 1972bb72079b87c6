"""The manifest: what was fetched, and which skills each source gave. One file per source."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from ..runtime.files import digest, path_text, write_atomically
from .store import Wiki

log = logging.getLogger(__name__)

ResourceStatus = Literal["distilled", "duplicate", "skipped", "failed"]


class Finished(BaseModel):
    """The last completed distillation of a source."""

    content_hash: str
    distiller: str
    status: ResourceStatus
    reason: str


class Entry(BaseModel):
    identity: str
    uri: str
    content_hash: str
    files: dict[str, str] = {}  # name to hash in the cache
    skills: dict[str, str] = {}  # part of the source to skill id; removed skills stay listed
    finished: Finished | None = None


class Manifest:
    def __init__(self, wiki: Wiki, domain: str) -> None:
        self._folder = wiki.state / "manifest" / domain

    def __iter__(self) -> Iterator[Entry]:
        return filter(None, map(_read, sorted(self._folder.glob("*.json"))))

    def get(self, identity: str) -> Entry | None:
        path = self._path(identity)
        return _read(path) if path.exists() else None

    def put(self, entry: Entry) -> None:
        write_atomically(self._path(entry.identity), entry.model_dump_json(indent=2).encode())

    def _path(self, identity: str) -> Path:
        return self._folder / f"{digest(identity)[:24]}.json"


def _read(path: Path) -> Entry | None:
    try:
        return Entry.model_validate_json(path.read_bytes())
    except ValidationError:
        log.warning("%s is damaged, so its source counts as new.", path_text(path))
        return None
