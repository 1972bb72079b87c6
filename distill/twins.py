"""Find the skill that a candidate repeats."""

import contextlib
import threading
from pathlib import Path
from typing import Any

from ..runtime.errors import StoreError
from ..wiki.skill import Skill
from ..wiki.store import Wiki
from .candidate import Candidate


class Twins:
    def __init__(self, wiki: Wiki | None, domain: str) -> None:
        self._wiki, self._domain = wiki, domain
        self._seen: dict[Path, tuple[int, str]] = {}  # when its record changed, and its fingerprint
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        """Another machine has no wiki. Its repeats are found when they are admitted."""
        return Twins, (None, self._domain)

    def of(self, candidate: Candidate) -> Skill | None:
        """The skill in the wiki that was admitted with the same code."""
        if self._wiki is None:
            return None
        wanted = candidate.fingerprint()
        with self._lock:
            for folder in self._wiki.folders(self._domain):
                with contextlib.suppress(OSError, StoreError):
                    changed = (folder / "meta.json").stat().st_mtime_ns
                    if self._seen.get(folder, (0, ""))[0] != changed:
                        origin = self._wiki.read(folder).meta.origin
                        self._seen[folder] = changed, origin.fingerprint if origin else ""
                    if self._seen[folder][1] == wanted:
                        return self._wiki.read(folder)
        return None
