"""Tell whether a file outside git is one that was distilled before, wherever it lies now."""

import dataclasses
import difflib
from collections import defaultdict
from pathlib import PurePosixPath

from ..runtime.cache import Cache
from ..runtime.files import text_path
from ..wiki.manifest import Entry, Manifest
from .connectors.base import Resource


class Identities:
    """Files of one name are `file:NAME`, `file:NAME#2` and so on, in the order they were met."""

    def __init__(self, manifest: Manifest, cache: Cache) -> None:
        self._cache = cache
        self._known: dict[str, dict[str, Entry]] = defaultdict(dict)
        for entry in manifest:
            self._known[entry.identity.rpartition("#")[0] or entry.identity][entry.identity] = entry

    def settle(self, resource: Resource) -> Resource:
        if not resource.identity.startswith("file:"):
            return resource
        name = resource.identity.replace("#", "%23")
        namesakes = self._known[name]
        here = [entry for entry in namesakes.values() if entry.uri == resource.uri]
        same = here or [entry for entry in namesakes.values() if self._moved(entry, resource)]
        identity = same[0].identity if same else f"{name}#{len(namesakes) + 1}".removesuffix("#1")
        resource = dataclasses.replace(resource, identity=identity)
        namesakes[identity] = entry_for(resource, None)
        return resource

    def _moved(self, entry: Entry, resource: Resource) -> bool:
        same_folder = (
            PurePosixPath(entry.uri).parent.name == PurePosixPath(resource.uri).parent.name
        )
        unchanged = entry.content_hash == resource.content_hash
        if text_path(entry.uri).exists():
            return unchanged and same_folder
        return unchanged or same_folder or self._resembles(entry, resource)

    def _resembles(self, entry: Entry, resource: Resource) -> bool:
        paths = [self._cache.path(next(iter(one.files.values()), "-")) for one in (entry, resource)]
        if not all(path.is_file() for path in paths):
            return False
        old, new = (path.read_bytes().splitlines() for path in paths)
        return difflib.SequenceMatcher(None, old, new).quick_ratio() >= 0.7


def entry_for(resource: Resource, earlier: Entry | None) -> Entry:
    """The manifest's entry for a resource as it is now, with what it gave before."""
    return Entry(
        identity=resource.identity,
        uri=resource.uri,
        content_hash=resource.content_hash,
        files=resource.files,
        skills=earlier.skills if earlier else {},
        finished=earlier.finished if earlier else None,
    )
