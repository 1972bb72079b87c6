"""Evidence: what a resource says and shows, in order. It is deterministic, and cached by content."""

from collections.abc import Callable, Collection

from ...runtime.errors import SourceError
from ...runtime.extras import needs_extra
from ...runtime.files import digest
from ..connectors.base import Context, Resource
from .pieces import Evidence

PARTS = ("keyframes", "transcript", "code")  # of a video
_VERSION = "1"  # raise it when a reader changes


def gather(
    resource: Resource,
    context: Context,
    real_names: Callable[[], set[str]] = set,
    parts: Collection[str] = PARTS,
) -> Evidence:
    """Raises `SourceError` if the resource cannot be read.

    `real_names` gives the application's names, against which code on screen is checked.
    """
    if resource.kind == "skill":
        return Evidence()
    cache, settings = context.cache, context.settings
    key = digest(_VERSION, resource.name, resource.content_hash)
    if resource.video:
        choices = (context.domain.name, settings.whisper, str(settings.max_keyframes))
        key = digest(key, *choices, *sorted(parts))
    evidence = cache.load(Evidence, key)
    if evidence is None or not all(cache.path(p.blob).exists() for p in evidence.pictures()):
        evidence = _read(resource, context, real_names, parts)
        if not evidence.missing:
            cache.save(key, evidence)
    return evidence


def _read(
    resource: Resource, context: Context, real_names: Callable[[], set[str]], parts: Collection[str]
) -> Evidence:
    if resource.video:
        with needs_extra("video", SourceError):
            from .video.reader import read_video

            return read_video(resource, resource.video, context, real_names, parts)
    if resource.kind == "script":
        from .regions import read_script

        return read_script(resource, context.cache)
    from .article import read_article

    return read_article(resource, context.cache)
