"""Find domains. Built-in ones register through the same entry point as a third party's."""

import functools
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING

from ..runtime.errors import NotApplicableError, UsageError
from ..wiki.store import Wiki

if TYPE_CHECKING:
    from .base import Backend

_GROUP = "stillroom.backends"


def domain_names() -> list[str]:
    return sorted(entry_points(group=_GROUP).names)


@functools.cache
def load_backend(name: str) -> "Backend":
    for entry in entry_points(group=_GROUP, name=name):
        return entry.load()()
    raise UsageError(f"There is no domain {name!r}.", f"Choose from: {', '.join(domain_names())}.")


def check_domain(wiki: Wiki, domain: str | None) -> None:
    """Tell a misspelt domain from an empty one."""
    if domain and domain not in ("general", *domain_names()) and not wiki.folders(domain):
        load_backend(domain)


def domain_of(file: Path) -> str:
    """The domain that opens such a file."""
    domains = [load_backend(name).domain for name in domain_names()]
    for domain in domains:
        if domain.index and (file / domain.index).is_file():
            return domain.name
    known = {suffix: domain.name for domain in domains for suffix in domain.opens}
    if file.suffix.lower() not in known:
        raise NotApplicableError(f"No domain opens {file.name}.", f"They open: {', '.join(known)}.")
    return known[file.suffix.lower()]
