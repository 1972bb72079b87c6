"""Runs inside the sandbox, with Pillow and nothing of Stillroom."""

import hashlib

import PIL
from PIL import Image

from .. import standalone

SQUARES = {"empty": 0, "subject": 1, "populated": 2}  # what each test stage holds
TILE = 80


def start():
    Image.preinit()  # every fork inherits what is loaded here
    return {"engine": "Pillow", "version": PIL.__version__}


def handle(job):
    request, stored = job.request, job.inputs / "document"
    file = request["path"] if request["op"] == "adopt" else stored if stored.exists() else None
    image, answer = standalone.load(file), {"refers_to": [], "memo": {}, "warnings": []}
    if request["op"] == "describe":
        return {"size": image.size, "painted": list(observe(image)["items"])}
    if request["op"] in ("apply", "step"):
        for number in range(SQUARES[request.get("stage", "empty")]):
            image.paste("teal", (number * TILE, 0, number * TILE + 60, 60))
        for _ in range(request.get("times", 1)):
            answer["returned"] = job.apply(image)
    if "save" not in request:
        return observe(image)
    standalone.save(image, job.folder / request["save"])
    return answer


def observe(image):
    """A picture has no objects, so its items are the tiles that are not white."""
    items = {}
    for x in range(0, image.width, TILE):
        for y in range(0, image.height, TILE):
            tile = image.crop((x, y, min(x + TILE, image.width), min(y + TILE, image.height)))
            if tile.getextrema() != ((255, 255),) * 3:
                digest = hashlib.sha1(tile.tobytes()).hexdigest()
                items[f"{x},{y}"] = {"label": "painted tile", "digest": digest, "content": True}
    return {"items": items, "visible": bool(items)}
