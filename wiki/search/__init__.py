"""Search: BM25 over a skill's description, fused with its full text, its name and embeddings."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from ...runtime.embeddings import load_embedder
from ...runtime.errors import UsageError
from ...runtime.files import digest, path_text
from ...runtime.settings import load_settings
from ..schema import Status
from ..skill import HIDDEN, PROVEN
from ..store import Wiki
from .catalogue import Catalogue, Entry
from .rankers import can_embed, fused, lexical, named, semantic

Method = Literal["fusion", "bm25", "embedding", "both"]

_VERSION = "1"  # raise it when what is indexed changes
_LONGEST_QUERY = 20_000


@dataclass(frozen=True)
class Filters:
    domain: str | None = None
    category: str | None = None  # `lighting`, or `lighting/studio`
    source: str | None = None  # a type such as `video`, or part of an address
    statuses: Collection[str] = ()  # by default, those that are not hidden

    def __post_init__(self) -> None:
        if unknown := sorted(set(self.statuses) - set(get_args(Status))):
            raise UsageError(
                f"There is no status {unknown[0]!r}.",
                f"Choose from: {', '.join(get_args(Status))}.",
            )

    def admit(self, entry: Entry) -> bool:
        card, wanted = entry.card, (self.category or "").strip("/").lower()
        return (
            self.domain in (None, card["domain"])
            and (not wanted or f"/{wanted}/" in f"/{'/'.join(card['category_path'])}/")
            and (not self.source or _is_from(self.source, entry.sources))
            and (card["status"] in self.statuses if self.statuses else card["status"] not in HIDDEN)
        )


class Index:
    """One or more wikis as they are now. An id that is in several is taken from the first."""

    def __init__(self, wikis: Sequence[Wiki]) -> None:
        self._settings = load_settings()
        folder = self._settings.cache / f"search-{_VERSION}"
        self._catalogue = Catalogue(folder)
        self._folder = folder / digest(*(path_text(wiki.root) for wiki in wikis))[:16]
        unique: dict[str, Entry] = {}
        for entry in (entry for wiki in wikis for entry in self._catalogue.entries(wiki)):
            unique.setdefault(entry.card["skill_id"], entry)
        self._entries = list(unique.values())

    def cards(self, filters: Filters) -> list[dict[str, Any]]:
        return [entry.card for entry in self._entries if filters.admit(entry)]

    def search(
        self, query: str, k: int, filters: Filters, method: str = "fusion"
    ) -> list[dict[str, Any]]:
        """Up to `k` cards with their scores, best first. Among equals, those that have run lead."""
        if method not in get_args(Method):
            raise UsageError(
                f"There is no method {method!r}.", f"Choose from: {', '.join(get_args(Method))}."
            )
        if not query.strip() or len(query) > _LONGEST_QUERY or k < 1:
            raise UsageError(f"A query has 1 to {_LONGEST_QUERY} characters, and k is at least 1.")
        places = [at for at, entry in enumerate(self._entries) if filters.admit(entry)]
        if not places:
            return []
        scores = fused([ranking[places] for ranking in self._rankings(query, method)])
        found = [
            self._entries[at].card | {"score": round(float(score), 6)}
            for at, score in zip(places, scores, strict=True)
            if score > 0
        ]
        return sorted(found, key=lambda card: (-card["score"], card["status"] not in PROVEN))[:k]

    def _rankings(self, query: str, method: str) -> list[Any]:
        entries, rankings = self._entries, []
        embedder = None if method == "bm25" else load_embedder(self._settings.embedding_model)
        if embedder and can_embed(query, embedder):
            vectors = self._catalogue.vectors(entries, embedder)
            rankings.append(np.round(semantic(query, vectors, embedder), 5))
        if method != "embedding" or not rankings:
            rankings.append(
                lexical(query, [entry.brief for entry in entries], self._folder / "brief")
            )
        if method == "fusion":
            rankings.append(
                lexical(query, [entry.full for entry in entries], self._folder / "full")
            )
            rankings.append(named(query, [entry.card["skill_name"] for entry in entries]))
        return rankings


def search_skills(
    query: str,
    wiki: Wiki | None = None,
    *,
    k: int = 10,
    domain: str | None = None,
    category: str | None = None,
    source: str | None = None,
    statuses: Collection[str] = (),
    method: str = "fusion",
) -> list[dict[str, Any]]:
    """The cards of the skills that fit a query best, each with its `score`."""
    return Index([wiki or Wiki()]).search(
        query, k, Filters(domain, category, source, statuses), method
    )


def _is_from(wanted: str, sources: list[str]) -> bool:
    types, addresses = sources[::2], sources[1::2]
    is_type = wanted in ("video", "repository", "article", "authored", "import")
    return wanted in types if is_type else any(wanted.lower() in one.lower() for one in addresses)
