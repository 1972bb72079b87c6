"""Make Blender safe to fork. A fork inherits thread pools, but not their threads."""

import ctypes
import re
from pathlib import Path

_LIBRARY = re.compile(r"/.*/libOpenEXR(?:-\d+_\d+)?\.so\S*")


def empty_pools() -> None:
    """Have OpenEXR work in the calling thread, or a fork that reads an HDRI waits for ever.

    Blender offers no setting for this: even `--threads 1` leaves the pool with one thread.
    """
    for path in set(_LIBRARY.findall(Path("/proc/self/maps").read_text("utf-8", "replace"))):
        library = ctypes.CDLL(path)
        for minor in range(10):  # the C++ name holds the version
            if resize := getattr(library, f"_ZN7Imf_3_{minor}20setGlobalThreadCountEi", None):
                resize(0)
