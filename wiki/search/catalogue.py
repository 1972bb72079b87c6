"""What search knows of each skill. It is kept in the cache, and redone for a folder that changes."""

import contextlib
import logging
import os
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from ...runtime.embeddings import Embedder
from ...runtime.errors import StoreError
from ...runtime.files import digest, path_text, regular_files
from ..skill import CODE, OVERVIEW, Skill
from ..store import Wiki
from .terms import terms

log = logging.getLogger(__name__)

_TABLES = """
CREATE TABLE IF NOT EXISTS entries (wiki, folder, signature, entry, PRIMARY KEY (wiki, folder));
CREATE TABLE IF NOT EXISTS vectors (key PRIMARY KEY, vector);
"""


class Entry(BaseModel):
    card: dict[str, Any]
    sources: list[str]  # types and addresses
    summary: str  # what the embedding stands for
    brief: str  # terms of the name, tags, applicability and category, with spaces between
    full: str  # those, and the terms of the overview and the code


class Catalogue:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "catalogue.sqlite"

    def entries(self, wiki: Wiki) -> list[Entry]:
        root = path_text(wiki.root)
        with self._open() as database:
            rows = database.execute(
                "SELECT folder, signature, entry FROM entries WHERE wiki = ?", [root]
            )
            known = {folder: (signature, entry) for folder, signature, entry in rows}
            found, fresh = [], []
            for folder in wiki.folders():
                name = path_text(folder)
                try:
                    signature, (seen, stored) = (
                        _signature(folder, wiki),
                        known.pop(name, (None, "")),
                    )
                    entry = (
                        Entry.model_validate_json(stored)
                        if seen == signature
                        else _entry(wiki.read(folder))
                    )
                except (StoreError, OSError) as error:
                    log.warning("%s", error)
                    continue
                found.append(entry)
                fresh += (
                    [(root, name, signature, entry.model_dump_json())] if seen != signature else []
                )
            database.executemany("REPLACE INTO entries VALUES (?, ?, ?, ?)", fresh)
            database.executemany("DELETE FROM entries WHERE folder = ?", [[gone] for gone in known])
        return found

    def vectors(self, entries: Sequence[Entry], embedder: Embedder) -> Any:
        rows, fresh = [], []
        with self._open() as database:
            for entry in entries:
                key = digest(embedder.name, entry.summary)
                row = database.execute("SELECT vector FROM vectors WHERE key = ?", [key]).fetchone()
                rows.append(row[0] if row else embedder.embed([entry.summary])[0].tobytes())
                fresh += [] if row else [(key, rows[-1])]
            database.executemany("REPLACE INTO vectors VALUES (?, ?)", fresh)
        return np.array([np.frombuffer(row, np.float32) for row in rows])

    @contextlib.contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with contextlib.closing(sqlite3.connect(self._path, timeout=60)) as database, database:
                database.executescript(_TABLES)
                yield database
        except sqlite3.DatabaseError as error:
            remedy = f"Delete {path_text(self._path.parent)}; it is rebuilt from the wiki."
            raise StoreError(f"The search index cannot be used: {error}.", remedy) from None


def _signature(folder: Path, wiki: Wiki) -> str:
    paths = [
        wiki.local_runs(folder),
        folder / "meta.json",
        folder / OVERVIEW,
        *regular_files(folder / "code").values(),
    ]
    states = [(path.name, os.stat(path)) for path in paths if path.exists()]
    return digest(repr([(name, s.st_mtime_ns, s.st_ctime_ns, s.st_size) for name, s in states]))


def _entry(skill: Skill) -> Entry:
    meta = skill.meta
    brief = " ".join([meta.skill_name, *meta.tags, meta.applicability, *meta.category_path])
    body = " ".join(skill.text(name) for name in (OVERVIEW, CODE))
    observed = skill.last_run and skill.last_run.effect and skill.last_run.effect.summary
    return Entry(
        card=skill.card()
        | {
            "applicability": meta.applicability,
            "tags": meta.tags,
            "effect": observed,
        },
        sources=[value for source in meta.sources for value in (source.type, source.uri)],
        summary=" ".join(
            [f"{meta.skill_name}:", meta.applicability, *meta.tags, observed or ""]
        ).strip(),
        brief=" ".join(terms(brief)),
        full=" ".join(terms(f"{brief} {body}")),
    )
