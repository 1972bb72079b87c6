"""Build the six works into build/showcase, and renew their picture in the README."""

import json
import subprocess
import sys
from pathlib import Path

from PIL import Image, ImageOps

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
# Each file, and which of its renders stands for it.
WORKS = {
    "product-shot.blend": 0,
    "deck.pptx": 0,
    "dashboard.xlsx": 0,
    "landing-page": 0,
    "drawing.dxf": 1,
    "track.rpp": 0,
}
CELL = (640, 480)

sheet = Image.new("RGB", (3 * (CELL[0] + 8) - 8, 2 * CELL[1] + 8), "#c9ccd1")
for at, (name, shown) in enumerate(WORKS.items()):
    steps, out = HERE / f"{Path(name).stem}.yaml", ROOT / "build/showcase" / name
    command = [
        Path(sys.executable).with_name("stillroom"),
        "apply",
        "--steps",
        steps,
        "--out",
        out,
        "--json",
    ]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(done.stdout.decode())
    report = json.loads(done.stdout)
    print(report["artifact"], *report["notes"][:1], *report["findings"])
    picture = Image.open(report["renders"][shown]).convert("RGB")
    if name == "deck.pptx":
        picture = Image.new("RGB", (1288, 966), "#c9ccd1")
        for place, number in enumerate((1, 3, 4, 6, 7, 8)):
            slide = Image.open(report["renders"][number]).resize((560, 315))
            picture.paste(slide, (80 + place % 2 * 568, 3 + place // 2 * 322))
    picture = picture.crop((0, 0, picture.width, min(picture.height, picture.width * 3 // 4)))
    sheet.paste(
        ImageOps.pad(picture, CELL, color="white"),
        (at % 3 * (CELL[0] + 8), at // 3 * (CELL[1] + 8)),
    )
sheet.save(ROOT / "docs/pictures/showcase.jpg", quality=88)
