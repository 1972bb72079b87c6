"""Distill sources with `extract`, count what is verified, and time a second run.

python benchmarks/distill_twice.py DOMAIN NEW_WIKI SOURCE...
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from stillroom import Wiki

domain, folder, *sources = sys.argv[1:]
if Path(folder).exists():
    raise SystemExit(f"{folder} exists, so the first run would not be a first run.")
command = [Path(sys.executable).with_name("stillroom"), "distill", "--distiller", "extract"]
command += ["--domain", domain, "--wiki", folder, "--json", *sources]


def timed(cache: str) -> tuple[float, dict]:
    started = time.perf_counter()
    environment = os.environ | {"STILLROOM_CACHE": cache}
    done = subprocess.run(command, stdout=subprocess.PIPE, env=environment, check=False)
    return time.perf_counter() - started, json.loads(done.stdout)


with tempfile.TemporaryDirectory() as cache:
    (first, report), (second, _) = timed(cache), timed(cache)

verified = {
    skill.meta.skill_id: skill for skill in Wiki(folder, starter=False).skills(verified=True)
}
failed = [one for one in report["resources"] if not verified.keys() & set(one["skills"])]
for resource in failed:
    print(f"{resource['status']}: {resource['source']}\n    {resource['reason']}")
lifted = [
    [n for n, p in s.meta.parameters["properties"].items() if n != "seed" and "format" not in p]
    for s in verified.values()
]
total = len(report["resources"])
print(f"{total - len(failed)} of {total} resources gave {len(verified)} verified skills")
print(
    f"{sum(len(names) >= 2 for names in lifted)} have 2 or more parameters besides seed and files"
)
rebuilt = [
    s
    for s in Wiki(folder, starter=False).skills(hidden=True)
    if s.meta.sources[0].type == "artifact"
]
scores = [(s.last_run.similarity or 0) if s.last_run else 0 for s in rebuilt]
if scores:
    print(
        f"{sum(s >= 0.9 for s in scores)} of {len(scores)} rebuilds have a similarity of 0.9 or more"
    )
print(f"first run {first:.1f} s, second {second:.1f} s: {second / first:.2%}")
print(f"contact sheet: {report['contact_sheet']}")
