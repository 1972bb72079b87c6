"""A domain's application, warm and sandboxed."""

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self, TypeVar

from pydantic import ValidationError

from ..runtime.errors import UnavailableError
from ..runtime.sandbox.confinement import open_sandbox
from ..runtime.sandbox.limits import Limits
from ..runtime.sandbox.pool import Pool
from ..runtime.sandbox.worker import Failure, Result
from ..runtime.settings import Settings
from ..wiki.skill import Files
from .base import Attempt, Backend, Observation, Stage

Value = TypeVar("Value")

DOCUMENT = "document"


class Engine:
    """Runs jobs. Every worker answers `apply` and `observe`; a domain may add its own."""

    def __init__(self, backend: Backend, settings: Settings, *, sandbox: bool = True) -> None:
        self.backend = backend
        self.settings = settings
        self._pool = Pool(backend.program(), open_sandbox(confine=sandbox))
        self._remembered: dict[str, Any] = {}
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pool.close()

    @property
    def about(self) -> dict[str, Any]:
        """The application's `engine` and `version`, as it reports them."""

        def ask() -> dict[str, Any]:
            with self._pool.borrow() as worker:
                return worker.greeting()

        return self.remember("about", ask)

    def real_names(self) -> set[str]:
        return self.remember("names", lambda: self.backend.real_names(self))

    def remember(self, key: str, compute: Callable[[], Value]) -> Value:
        """Compute something that is the same for every skill only once."""
        with self._lock:
            if key not in self._remembered:
                self._remembered[key] = compute()
            return self._remembered[key]

    def run(
        self,
        request: Mapping[str, Any],
        inputs: Files,
        wanted: Sequence[str] = (),
        *,
        patience: float = 1,
    ) -> Result:
        """Run one job, for at most `patience` times the time limit."""
        limits = Limits(self.settings, self.settings.time_limit * patience)
        with self._pool.borrow() as worker:
            return worker.run(request, inputs, wanted, limits)

    def attempt(
        self, code: Files, stage: Stage, arguments: Mapping[str, Any] | None = None, times: int = 1
    ) -> Attempt:
        """Apply a skill, and describe the result as the skill's own process saw it."""
        request = {"op": "apply", "stage": stage, "times": times, "arguments": arguments or {}}
        return _attempt(stage, self.run(request, code, patience=max(1, times * times)))

    def witness(self, code: Files, stage: Stage, times: int = 1) -> Attempt:
        """Apply a skill and save; then reopen and describe in a process that never ran it."""
        request = {"op": "apply", "stage": stage, "times": times, "save": DOCUMENT}
        applied = self.run(request, code, [DOCUMENT])
        if applied.failure:
            return Attempt(stage, applied.failure)
        if DOCUMENT not in applied.files:
            return Attempt(stage, Failure(message="It left no document."))
        reopened = _attempt(stage, self.run({"op": "observe"}, applied.files))
        if reopened.seen is None:
            message = f"The saved document cannot be reopened: {reopened.failure}"
            return Attempt(stage, Failure(message=message, stopped=True))
        reopened.seen.notes += [str(note)[:300] for note in applied.value.get("notes", [])]
        return Attempt(stage, None, reopened.seen, applied.files[DOCUMENT])

    def untouched(self, stage: Stage, *, reopened: bool = False) -> Attempt:
        """A stage before any skill has run. If this fails, the application is at fault."""

        def look() -> Attempt:
            bare = self.witness({}, stage, 0) if reopened else self.attempt({}, stage, times=0)
            if bare.failure:
                raise UnavailableError(
                    f"{self.backend.domain.title} fails before any skill runs: {bare.failure}",
                    "Raise the limit, if one is named, or run `stillroom doctor`.",
                )
            return bare

        return self.remember(f"{stage} {reopened}", look)


def _attempt(stage: Stage, result: Result) -> Attempt:
    if result.failure:
        return Attempt(stage, result.failure)
    try:
        return Attempt(stage, None, Observation.model_validate(result.value))
    except ValidationError:
        return Attempt(stage, Failure(message="It ended without a result.", stopped=True))
