"""Verification on a warm worker against a new Blender process for each skill.

python benchmarks/warm_verification.py
"""

import tempfile
import time
from pathlib import Path

from stillroom import Wiki, distill_sources
from stillroom.backends.engine import Engine
from stillroom.backends.proof import prove
from stillroom.backends.registry import load_backend
from stillroom.runtime.settings import load_settings

EXAMPLES = Path(__file__).resolve().parent.parent / "examples" / "blender"
ROUNDS = 5


def seconds(batches: list[list[dict[str, bytes]]]) -> float:
    """Verify each batch in a process of its own, as `stillroom verify` does. Start-up counts."""
    started = time.perf_counter()
    for batch in batches:
        with Engine(load_backend("blender"), load_settings()) as engine:
            for code in batch:
                if error := prove(engine, code, preview=False).run.error:
                    raise SystemExit(error)
    return time.perf_counter() - started


with tempfile.TemporaryDirectory() as folder:
    skills = [s.code for s in distill_sources([EXAMPLES], "blender", Wiki(folder)).skills] * ROUNDS
cold, warm = seconds([[code] for code in skills]), seconds([skills])
print(f"{len(skills)} verifications: new process {cold:.1f} s, warm {warm:.1f} s")
print(f"warm is {cold / warm:.1f} times as fast")
