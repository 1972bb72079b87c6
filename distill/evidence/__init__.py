"""Evidence: what a resource says and shows, in order. It is deterministic, and cached by content."""

from ...runtime.cache import Cache
from ...runtime.files import digest
from ..connectors.base import Resource
from .pieces import Evidence

_VERSION = "1"  # raise it when a reader changes


def gather(resource: Resource, cache: Cache) -> Evidence:
    """Raises `SourceError` if the resource cannot be read."""
    key = digest(_VERSION, resource.name, resource.content_hash)
    evidence = cache.load(Evidence, key)
    if evidence is None or not all(cache.path(p.blob).exists() for p in evidence.pictures()):
        evidence = _read(resource, cache)
        cache.save(key, evidence)
    return evidence


def _read(resource: Resource, cache: Cache) -> Evidence:
    if resource.kind == "script":
        from .regions import read_script

        return read_script(resource, cache)
    from .article import read_article

    return read_article(resource, cache)
