"""Gather evidence outside the pipeline, where no application is running yet."""

from collections.abc import Collection

from ...backends.engine import Engine
from ...backends.registry import load_backend
from ...runtime.errors import SourceError
from ..connectors.base import Context, Found, Unread
from . import gather
from .pieces import Evidence


def gather_alone(
    found: Found, context: Context, parts: Collection[str], *, sandbox: bool, strictly: bool
) -> Evidence | Unread:
    """With `strictly`, a resource that cannot be read raises `SourceError`."""

    def real_names() -> set[str]:
        with Engine(load_backend(context.domain.name), context.settings, sandbox=sandbox) as engine:
            return engine.real_names()

    try:
        if isinstance(found, Unread):
            raise SourceError(found.reason)
        return gather(found, context, real_names, parts)
    except SourceError as error:
        if strictly:
            raise
        return Unread(found.uri, str(error))
