"""Time and memory."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Measured:
    report: dict
    seconds: float
    peak_mb: float


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def command(*line: object, **environment: str) -> tuple[float, float]:
    """Its seconds, and its peak memory in MB."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [*map(str, line)], env=os.environ | environment, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{line} failed.")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def evidence(video: Path, parts: str, folder: Path) -> Measured:
    """`stillroom evidence` as a user would run it, with an empty cache."""
    line = [Path(sys.executable).with_name("stillroom"), "evidence", "-d", "blender", video]
    cost = command(
        *line, "--only", parts, "--out", folder / "out", STILLROOM_CACHE=str(folder / "cache")
    )
    return Measured(json.loads((folder / "out/evidence.json").read_bytes()), *cost)
