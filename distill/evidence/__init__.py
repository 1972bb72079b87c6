"""Evidence: what a resource says and shows, in order. It is deterministic, and cached by content."""

from collections.abc import Callable, Collection

from ...backends.engine import Engine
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
    engine: Callable[[], Engine],
    parts: Collection[str] = PARTS,
) -> Evidence:
    """Raises `SourceError` if the resource cannot be read.

    `engine` is called only for a finished or a printed file, or to check code on a screen.
    """
    if resource.kind == "skill":
        return Evidence()
    cache, settings = context.cache, context.settings
    key = digest(_VERSION, resource.kind, resource.name, resource.content_hash)
    if resource.video:
        choices = (context.domain.name, settings.whisper, str(settings.max_keyframes))
        key = digest(key, *choices, *sorted(parts))
    elif resource.kind in ("finished", "printed"):
        key = digest(key, context.domain.name, str(settings.max_pages), str(settings.preview_size))
    evidence = cache.load(Evidence, key)
    if evidence is None or not all(cache.has(blob) for blob in evidence.blobs()):
        evidence = _read(resource, context, engine, parts)
        if not evidence.missing:
            cache.save(key, evidence)
    return evidence


def _read(
    resource: Resource, context: Context, engine: Callable[[], Engine], parts: Collection[str]
) -> Evidence:
    if resource.video:
        with needs_extra("video", SourceError):
            from .video.reader import read_video

            return read_video(
                resource, resource.video, context, lambda: engine().real_names(), parts
            )
    if resource.kind == "finished":
        from .finished import read_finished

        return read_finished(resource, context.cache, engine())
    if resource.kind == "printed":
        from .printed import read_printed

        return read_printed(resource, context, lambda: engine().tools)
    if resource.kind == "script":
        from .regions import read_script

        return read_script(resource, context.cache)
    from .article import read_article

    return read_article(resource, context.cache)
