"""Web pages as pictures, by a Chromium that stays running and has no network."""

import dataclasses
import shutil
from pathlib import Path

from pydantic import BaseModel

from ...runtime.errors import UnavailableError
from ...runtime.extras import require
from ...runtime.sandbox.program import Program, python_program
from ...runtime.sandbox.tools import Tools
from ...runtime.settings import load_settings
from ..pages import Page, TextRun

DESKTOP, PHONE = (1280, 800), (390, 844)

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_REMEDY = "Run `sudo apt-get install chromium`, or set STILLROOM_CHROMIUM to Chromium or Chrome."


class View(BaseModel):
    """What a page did at one width."""

    runs: list[TextRun] = []
    wider_by: int = 0  # pixels that it scrolls sideways
    widest: str = ""  # the element that reaches furthest
    cut: bool = False  # it is longer than the picture


class Visit(BaseModel):
    views: list[View]
    errors: list[str]
    missing: list[str]  # addresses that it asked for in vain
    pages: list[Page] = []
    frames: list[bytes] = []  # of its animations


def find_chromium() -> Program:
    require("web", "playwright")
    named = load_settings().chromium
    found = next(filter(None, map(shutil.which, [named] if named else _NAMES)), None)
    if found is None:
        wrong = named and f"STILLROOM_CHROMIUM is {named!r}, which is not a program."
        raise UnavailableError(wrong or "Chromium is not installed.", _REMEDY)
    browser = Path(found).resolve()
    program = python_program(Path(__file__).resolve().with_name("worker"))
    seen = program.seeing(browser.parent, Path("/etc/chromium.d"), CHROMIUM=str(browser))
    return dataclasses.replace(seen.with_fonts(), resident=True)


def visit(
    tools: Tools,
    site: bytes,
    sizes: dict[str, tuple[int, int]],
    *,
    start: str = "index.html",
    inspect: bool = False,
    frames: bool = False,
) -> Visit:
    """Open a page of a zipped site, which is in UTF-8, and take all of it at each size of window."""
    request = {"sizes": list(sizes.values()), "start": start, "inspect": inspect, "frames": frames}
    result = tools.render(find_chromium, request, {"site.zip": site}, "*.png")
    seen, files = Visit.model_validate(result.value), result.files
    seen.pages = [
        Page(name, files[f"{at}.png"], view.runs, files.get(f"{at}.bare.png", b""), 4 / 3)
        for at, (name, view) in enumerate(zip(sizes, seen.views, strict=True))
    ]
    seen.frames = [data for name, data in sorted(files.items()) if name.startswith("frame")]
    return seen
