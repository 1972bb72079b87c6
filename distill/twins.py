"""Find the skill that a candidate repeats."""

import contextlib
from typing import Any

from ..runtime.errors import StoreError
from ..wiki.search.catalogue import open_catalogue
from ..wiki.skill import Skill
from ..wiki.store import Wiki
from .candidate import Candidate


class Twins:
    def __init__(self, wiki: Wiki | None, domain: str) -> None:
        self._wiki, self._domain = wiki, domain

    def __reduce__(self) -> tuple[Any, ...]:
        """Another machine has no wiki. Its repeats are found when they are admitted."""
        return Twins, (None, self._domain)

    def of(self, candidate: Candidate) -> Skill | None:
        """The skill in the wiki that was admitted with the same code."""
        if self._wiki is None:
            return None
        for skill_id in open_catalogue([self._wiki]).with_fingerprint(
            self._domain, candidate.fingerprint()
        ):
            with contextlib.suppress(StoreError):
                if skill := self._wiki.find(skill_id):
                    return skill
        return None
