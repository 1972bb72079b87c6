"""Let a front door stop long work that runs in other threads."""

import os
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextvars import ContextVar

JOBS = min(4, os.cpu_count() or 1)
STOP: ContextVar[threading.Event | None] = ContextVar("stop", default=None)


def check_cancelled() -> None:
    if (stop := STOP.get()) and stop.is_set():
        raise CancelledError


def thread_pool(jobs: int | None) -> ThreadPoolExecutor:
    """Threads that stop when their caller is stopped: by default one a core, up to 4."""
    return ThreadPoolExecutor(jobs or JOBS, initializer=STOP.set, initargs=(STOP.get(),))
