"""The recordings that the video benchmarks use, with their true steps and code."""

import json
from dataclasses import dataclass
from pathlib import Path

from screencast import Look, lesson, record

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent / "examples" / "blender"
LOOKS = {
    "light-16px-inset": Look("light", font_size=16, inset=True),
    "dark-28px-inset-no-numbers": Look("dark", font_size=28, inset=True, numbers=False),
    "sepia-14px-720p": Look("sepia", font_size=14, size=(1280, 720)),
}
# One digit, a word, and a new line in the middle.
EDITS = [
    ("= 0.28", "= 0.23"),
    ('"Pearl")', '"Nacre")'),
    ("    return material", "    material.pass_index = 10\n    return material"),
]


@dataclass(frozen=True)
class Recording:
    path: Path
    steps: list[tuple[float, float]]
    code: list[str]


def recordings(folder: Path) -> list[Recording]:
    """The example, and the made-up ones. Those that `folder` lacks are recorded into it."""
    truth = json.loads((HERE / "gold-ring.truth.json").read_bytes())
    steps = [(step["settled_from"], step["settled_to"]) for step in truth["steps"]]
    found = [Recording(EXAMPLES / "gold-ring.mp4", steps, truth["code"])]
    script = (EXAMPLES / "pearl_spiral.py").read_text("utf-8").replace("\n\n\n", "\n\n")
    versions = lesson(script[script.index("import") :], EDITS)
    folder.mkdir(parents=True, exist_ok=True)
    for name, look in LOOKS.items():
        path, times = folder / f"{name}.mp4", folder / f"{name}.json"
        if not times.exists():
            times.write_text(json.dumps(record(path, versions, look)))
        found.append(Recording(path, json.loads(times.read_text()), versions[-1].split("\n")))
    return found
