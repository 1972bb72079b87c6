"""How closely one picture repeats another, measured where either is not background."""

import numpy as np
from PIL import Image, ImageFilter

from .pictures import open_picture

_INK = 12  # of 255: a pixel that is this far from the background, or from its neighbours, counts
_SAME = 24  # and it is repeated if the other picture is this near to it


def similarity(first: bytes, second: bytes) -> float:
    """From 0 to 1: the share of the foreground that matches or, if lower, that of the edges.

    Edges are scored apart so that a large shared backdrop cannot hide different text.
    """
    pictures = [open_picture(first), open_picture(second)]
    size = (max(one.width for one in pictures), max(one.height for one in pictures))
    levels, foreground, edges = zip(*(_read(one, size) for one in pictures), strict=True)
    same = np.abs(levels[0] - levels[1]).max(axis=2) <= _SAME
    masks = [mask for mask in (np.any(foreground, axis=0), np.any(edges, axis=0)) if mask.any()]
    return round(float(min(same[mask].mean() for mask in masks) if masks else same.mean()), 3)


def _read(picture: Image.Image, size: tuple[int, int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Its levels, foreground and edges. The background is its commonest colour."""
    sample = picture.resize((64, 64), Image.Resampling.NEAREST)
    background = max(sample.getcolors(64 * 64) or [])[1]
    padded = Image.new("RGB", size, background)
    padded.paste(picture)
    sharp, soft = (
        np.asarray(padded, np.int16),
        np.asarray(padded.filter(ImageFilter.BoxBlur(1)), np.int16),
    )
    return (
        soft,
        np.abs(sharp - background).max(axis=2) > _INK,
        np.abs(sharp - soft).max(axis=2) > _INK,
    )
