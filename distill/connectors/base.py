"""What every connector takes and returns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Literal, Protocol

from ...backends.domain import Domain
from ...runtime.cache import Cache
from ...runtime.files import digest
from ...runtime.settings import Settings
from ...wiki.manifest import ResourceStatus

Kind = Literal["script", "article"]

LANGUAGES = {
    ".py": "python",
    ".js": "javascript",
    ".mjs": "javascript",
    ".css": "css",
    ".lua": "lua",
}
ARTICLES = {".html", ".htm", ".md", ".markdown", ".rst", ".ipynb"}


@dataclass(frozen=True)
class Context:
    domain: Domain
    settings: Settings
    cache: Cache
    memo: dict[Path, object] = field(default_factory=dict)  # what was learnt of a folder


@dataclass(frozen=True)
class Resource:
    """One script or page, with the files that it needs, all held in the cache."""

    kind: Kind
    uri: str
    identity: str
    name: str  # the key of its own content in `files`
    files: dict[str, str]  # name to hash
    licence: str | None = None
    commit: str | None = None
    notes: str = ""  # what a README says of it, as Markdown

    @property
    def content_hash(self) -> str:
        """Independent of the folder that the files were found from."""
        return digest(self.files[self.name], *sorted(self.files.values()), self.notes)


@dataclass(frozen=True)
class Unread:
    uri: str
    reason: str
    status: ResourceStatus = "failed"


Found = Resource | Unread


class Connector(Protocol):
    def claims(self, source: str) -> bool: ...

    def resources(self, source: str, context: Context) -> Iterator[Found]:
        """Raises `SourceError` if the source as a whole cannot be had."""
        ...


def kind_of(name: str) -> Kind | None:
    suffix = PurePosixPath(name).suffix.lower()
    return "script" if suffix in LANGUAGES else "article" if suffix in ARTICLES else None


def without_credentials(text: str) -> str:
    return re.sub(r"(?<=://)[^/@\s]*@", "", text)
