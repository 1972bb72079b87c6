"""Many captioned pictures on one."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from .pictures import encode, open_picture

_GAP = 14
_LINE = 19


def contact_sheet(items: Sequence[tuple[str, bytes]], cell: tuple[int, int] = (320, 240)) -> bytes:
    """A PNG of `(caption, picture)` pairs, in rows."""
    pictures = ((caption, open_picture(data)) for caption, data in items)
    return encode(_lay_out(pictures, len(items), cell, 1))


def collage(pages: Sequence[bytes], longest: int) -> bytes:
    """A PNG of a few pages, two to a row. A long page shows its top."""
    pictures = [open_picture(page) for page in pages]
    pictures = [
        one.crop((0, 0, one.width, min(one.height, max(900, one.width * 3 // 2))))
        for one in pictures
    ]
    across, down = (
        max(sizes) + _GAP for sizes in zip(*(one.size for one in pictures), strict=True)
    )
    places = [(at % 2 * across, at // 2 * down) for at in range(len(pictures))]
    right = max(left + one.width for (left, _), one in zip(places, pictures, strict=True))
    sheet = Image.new("RGB", (right, places[-1][1] + down - _GAP), "#8a8d94")
    for place, picture in zip(places, pictures, strict=True):
        sheet.paste(picture, place)
    sheet.thumbnail((longest, longest), Image.Resampling.LANCZOS)
    return encode(sheet)


def storyboard(frames: Sequence[tuple[str, Path, tuple[int, int, int, int]]]) -> bytes:
    """A PNG of captioned frames, each with an outline around its region."""

    side = 480 if len(frames) <= 25 else 320

    def outlined(path: Path, region: tuple[int, int, int, int]) -> Image.Image:
        with Image.open(path) as frame:
            width = frame.width
            frame.thumbnail((side, side), reducing_gap=1)
            left, top, right, bottom = (edge * frame.width / width for edge in region)
            ImageDraw.Draw(frame).rectangle(
                (left - 2, top - 2, right + 2, bottom + 2), None, "#ff9f1c", 2
            )
            return frame.copy()

    pictures = ((caption, outlined(path, region)) for caption, path, region in frames)
    return encode(_lay_out(pictures, len(frames), outlined(*frames[0][1:]).size, 2))


def _lay_out(
    items: Iterable[tuple[str, Image.Image]], count: int, cell: tuple[int, int], lines: int
) -> Image.Image:
    columns = min(count, max(4, math.ceil(math.sqrt(count))))
    across, down = cell[0] + _GAP, cell[1] + lines * _LINE + 7 + _GAP
    sheet = Image.new(
        "RGB", (columns * across + _GAP, math.ceil(count / columns) * down + _GAP), "#17181c"
    )
    draw = ImageDraw.Draw(sheet)
    font = _font()
    for place, (caption, picture) in enumerate(items):
        left, top = _GAP + place % columns * across, _GAP + place // columns * down
        sheet.paste(ImageOps.pad(picture, cell, color="#202228"), (left, top))
        for number, line in enumerate(
            textwrap.wrap(caption, max(8, cell[0] // 8), max_lines=lines, placeholder="…")
        ):
            draw.text((left, top + cell[1] + 6 + number * _LINE), line, "#e8e8ea", font)
    return sheet


def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    try:
        return ImageFont.truetype("DejaVuSans.ttf", 14)  # Pillow's own font is Latin only
    except OSError:
        return ImageFont.load_default(14)
