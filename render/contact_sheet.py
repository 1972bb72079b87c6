"""Many captioned pictures on one."""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont, ImageOps

from .pictures import encode, open_picture

_CELL = (320, 240)
_GAP = 14
_CAPTION = 26


def contact_sheet(items: Sequence[tuple[str, bytes]]) -> bytes:
    """A PNG of `(caption, picture)` pairs, in rows."""
    columns = min(len(items), max(4, math.ceil(math.sqrt(len(items)))))
    across, down = _CELL[0] + _GAP, _CELL[1] + _CAPTION + _GAP
    size = (columns * across + _GAP, math.ceil(len(items) / columns) * down + _GAP)
    sheet = Image.new("RGB", size, "#17181c")
    draw = ImageDraw.Draw(sheet)
    font = _font()
    for place, (caption, data) in enumerate(items):
        left, top = _GAP + place % columns * across, _GAP + place // columns * down
        sheet.paste(ImageOps.pad(open_picture(data), _CELL, color="#202228"), (left, top))
        while draw.textlength(caption, font) > _CELL[0]:
            caption = caption[:-2] + "…"
        draw.text((left, top + _CELL[1] + 6), caption, "#e8e8ea", font)
    return encode(sheet)


def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    try:
        return ImageFont.truetype("DejaVuSans.ttf", 14)  # Pillow's own font is Latin only
    except OSError:
        return ImageFont.load_default(14)
