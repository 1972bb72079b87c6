"""Runs inside the sandbox."""

import ctypes
import itertools
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pypdfium2
from PIL import Image
from pypdfium2 import raw

if TYPE_CHECKING:
    from ....runtime.sandbox.job import Job


def start() -> dict[str, Any]:
    Image.preinit()
    return {"engine": "pdfium", "version": str(pypdfium2.PDFIUM_INFO)}


def handle(job: "Job") -> dict[str, Any]:
    request, pages = job.request, []
    for file in request["files"]:
        for page in itertools.islice(pypdfium2.PdfDocument(job.inputs / file), request["most"]):
            scale = min(request["scale"], (request["longest"] - 0.01) / max(page.get_size()))
            _draw(page, scale, f"{len(pages)}.png")
            runs = list(_runs(page, scale)) if request["text"] else []
            if runs:
                for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
                    raw.FPDFTextObj_SetTextRenderMode(text, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
                _draw(page, scale, f"{len(pages)}.bare.png")
            pages.append({"file": file, "scale": scale, "runs": runs})
    return {"pages": pages}


def _draw(page: Any, scale: float, name: str) -> None:
    page.render(scale).to_pil().save(name, compress_level=1)


def _runs(page: Any, scale: float) -> Iterator[dict[str, Any]]:
    text, height = page.get_textpage(), page.get_height()

    def owner(index: int) -> int | None:
        return ctypes.cast(raw.FPDFText_GetTextObject(text, index), ctypes.c_void_p).value

    for drawn, group in itertools.groupby(range(text.count_chars()), owner):
        letters = {index: chr(raw.FPDFText_GetUnicode(text, index)) for index in group}
        inked = [index for index, letter in letters.items() if letter.strip()]
        if not (drawn and inked):
            continue
        left, bottom, right, top = zip(*map(text.get_charbox, inked), strict=True)
        color, matrix = [ctypes.c_uint(255) for _ in range(4)], raw.FS_MATRIX()
        raw.FPDFText_GetFillColor(text, inked[0], *color)
        raw.FPDFText_GetMatrix(text, inked[0], matrix)
        box = (min(left), height - max(top), max(right), height - min(bottom))
        yield {
            "text": "".join(letters.values())
            .encode("utf-16", "surrogatepass")
            .decode("utf-16", "replace")
            .strip(),
            "box": [edge * scale for edge in box],
            "color": [part.value for part in color],
            "size": raw.FPDFText_GetFontSize(text, inked[0]) * math.hypot(matrix.a, matrix.b),
        }
