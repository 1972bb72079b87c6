"""Heavy packages are extras, and are imported only when they are used."""

import contextlib
import importlib.util
from collections.abc import Iterator

from .errors import StillroomError, UnavailableError


@contextlib.contextmanager
def needs_extra(extra: str, kind: type[StillroomError] = UnavailableError) -> Iterator[None]:
    """Turn a missing package into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise kind(
            f"This needs the package {error.name}, which is not installed.",
            f'Run `make setup` or `pip install ".[{extra}]"` in the Stillroom folder.',
        ) from None


def require(extra: str, *packages: str) -> None:
    """Check that packages are installed, without importing them."""
    with needs_extra(extra):
        for package in packages:
            if importlib.util.find_spec(package) is None:
                raise ModuleNotFoundError(name=package)
