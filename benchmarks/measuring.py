"""Run `stillroom evidence` as a user would, with an empty cache, and measure the whole process."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Measured:
    report: dict
    seconds: float
    peak_mb: float


def evidence(video: Path, parts: str, folder: Path) -> Measured:
    command = [Path(sys.executable).with_name("stillroom"), "evidence", "-d", "blender", video]
    command += ["--only", parts, "--out", folder / "out"]
    started = time.perf_counter()
    environment = os.environ | {"STILLROOM_CACHE": str(folder / "cache")}
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        raise SystemExit(f"stillroom evidence failed on {video}")
    report = json.loads((folder / "out/evidence.json").read_bytes())
    return Measured(report, seconds, usage.ru_maxrss / 1024)
