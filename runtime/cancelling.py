"""Let a front door stop long work that runs in other threads."""

import os
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextvars import ContextVar

STOP: ContextVar[threading.Event | None] = ContextVar("stop", default=None)


def check_cancelled() -> None:
    if (stop := STOP.get()) and stop.is_set():
        raise CancelledError


def thread_pool(jobs: int | None) -> ThreadPoolExecutor:
    """Threads that stop when their caller is stopped: by default one a core, up to 4."""
    count = jobs or min(4, os.cpu_count() or 1)
    return ThreadPoolExecutor(count, initializer=STOP.set, initargs=(STOP.get(),))
