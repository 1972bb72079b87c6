"""What differs between two pictures of a screen, leaving out the pointer and the caret."""

import itertools
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from .pictures import CELL, Box, Picture, Pixels, blobs

_STRONG = 26  # of 255: what one reduced pixel must change by, where compression adds noise
_FAINT = 14  # the same where it adds none
_SUBTLE = 5  # what the mean of a cell must change by, over several cells
_NOISY = 0.0004  # share of pixels that change faintly when a picture is merely compressed anew
_POINTER = 1 / 13  # of the picture's height: a large pointer, or one with a halo
_SHARPENING = 0.33
_LIKENESS = 0.75
_JOIN = np.ones((5, 5), np.uint8)
_PATCH = np.ones((7, 7), np.uint8)
_RING = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class _Sprite:
    pixels: Pixels
    mask: Pixels

    def find(self, picture: Picture, near: Box) -> Box | None:
        height, width = self.pixels.shape
        patch = near.of(picture.planes[0])
        if patch.shape[0] < height or patch.shape[1] < width:
            return None
        scores = cv2.matchTemplate(patch, self.pixels, cv2.TM_CCOEFF_NORMED, mask=self.mask)
        scores[~(scores <= 1.01)] = 0  # a flat patch has no correlation
        _, best, _, (x, y) = cv2.minMaxLoc(scores)
        left, top = near.left + x, near.top + y
        return Box(left, top, left + width, top + height) if best >= _LIKENESS else None


def changed_pixels(before: Picture, after: Picture) -> Pixels | None:
    """A mask at the reduced size, or None if nothing differs."""
    if before.frame is after.frame:
        return None
    if before.thumbnail.shape != after.thumbnail.shape or before.scale != after.scale:
        return np.full_like(after.reduced[0], 255)
    height, width = np.minimum(before.reduced[0].shape, after.reduced[0].shape)
    y, u, v = (
        cv2.absdiff(one[:height, :width], other[:height, :width])
        for one, other in zip(before.reduced, after.reduced, strict=True)
    )
    faint = cv2.countNonZero(_above(y, _FAINT // 2))
    mask = _above(y, _STRONG if faint > _NOISY * y.size else _FAINT)
    if (area := cv2.boundingRect(mask))[2]:
        # An edge that a codec sharpens changes by much less than its own contrast.
        part = Box(area[0], area[1], area[0] + area[2], area[1] + area[3]).grown(2)
        contrast = cv2.morphologyEx(
            part.of(after.reduced[0][:height, :width]), cv2.MORPH_GRADIENT, _JOIN
        )
        real = cv2.compare(part.of(y), cv2.convertScaleAbs(contrast, alpha=_SHARPENING), cv2.CMP_GT)
        part.of(mask)[:] &= cv2.dilate(cv2.bitwise_and(real, part.of(mask)), _JOIN)
    # Codecs are late with the colour of thin strokes, so colour counts only in patches.
    if cv2.countNonZero(tinted := _above(cv2.max(u, v), _FAINT)):
        mask = cv2.bitwise_or(mask, cv2.morphologyEx(tinted, cv2.MORPH_OPEN, _PATCH))
    means = cv2.absdiff(before.thumbnail, after.thumbnail)
    subtle = cv2.bitwise_not(cv2.inRange(means, (0, 0, 0), (_SUBTLE - 1,) * 3))  # type: ignore
    for box in blobs(cv2.erode(subtle, _RING, borderValue=(0,))):
        if min(box.width, box.height) * CELL > _POINTER * height - 2 * CELL:
            box.grown(1).scaled(CELL).of(mask)[:] = 255
    return mask if cv2.countNonZero(mask) else None


def changed_boxes(mask: Pixels, picture: Picture, ignored: Sequence[Box]) -> list[Box]:
    """The parts of a mask, in full pixels, less any caret. `ignored` is erased from the mask."""
    for zone in ignored:
        Box(*(edge // picture.scale for edge in zone)).of(mask)[:] = 0
    boxes = [_tight(box, mask).scaled(picture.scale) for box in blobs(cv2.dilate(mask, _JOIN))]
    return [box for box in boxes if not _is_caret(box, picture)]


class Differ:
    """It learns the pointer's shapes from seeing one thing leave a place and reach another."""

    def __init__(self) -> None:
        self._sprites: deque[_Sprite] = deque(maxlen=4)
        self._seen_at: Box | None = None

    def between(
        self,
        before: Picture,
        after: Picture,
        ignored: Sequence[Box] = (),
        mask: Pixels | None = None,
    ) -> list[Box]:
        """The changes, in full pixels. `mask` saves comparing them again."""
        mask = changed_pixels(before, after) if mask is None else mask
        if mask is None:
            return []
        boxes = changed_boxes(mask, after, ignored)
        small = [box for box in boxes if is_small(box, after)]
        if len(small) > 12 or before.planes[0].shape != after.planes[0].shape:
            return boxes
        left = [box for box in small if not self._is_pointer(box, before, after, mask)]
        if len(left) > 1 and len(left) == len(small):
            moved = self._learn(left, before, after, mask)
            left = [box for box in left if box not in moved]
        return [box for box in boxes if box not in small or box in left]

    def pointer_in(self, picture: Picture) -> Box | None:
        """Where the pointer is, if it has not moved since it was last seen."""
        near = self._seen_at and self._seen_at.grown(4)
        return near and next(filter(None, (one.find(picture, near) for one in self._sprites)), None)

    def _is_pointer(self, box: Box, before: Picture, after: Picture, mask: Pixels) -> bool:
        rest = _full_size(mask, box, after.scale)
        for sprite in list(self._sprites):
            near = box.grown(*(side // 2 for side in sprite.pixels.shape[::-1]))
            old, new = sprite.find(before, near), sprite.find(after, near)
            for place in filter(None, (old, new) if old != new else ()):
                place.moved(-box.left, -box.top).grown(4).of(rest)[:] = 0
            if not rest.any():
                self._seen_at = new or self._seen_at
                self._sprites.remove(sprite)
                self._sprites.appendleft(sprite)
                return True
        return False

    def _learn(self, boxes: list[Box], before: Picture, after: Picture, mask: Pixels) -> list[Box]:
        for old, new in itertools.permutations(boxes, 2):
            alike = (
                max(abs(old.width - new.width), abs(old.height - new.height)) <= 3 * after.scale + 2
            )
            if alike and old.height >= 8 and old.height <= _POINTER * after.frame.height:
                outer = old.grown(after.scale)
                pixels = outer.of(before.planes[0]).copy()
                shape = cv2.dilate(_full_size(mask, outer, after.scale), _RING)
                sprite = _Sprite(pixels, shape) if shape.shape == pixels.shape else None
                if sprite and (found := sprite.find(after, new.grown(8))):
                    self._sprites.appendleft(sprite)
                    self._seen_at = found
                    return [old, new]
        return []


def is_small(box: Box, picture: Picture) -> bool:
    """No larger than a pointer that has moved by its own size."""
    return max(box.width, box.height) <= 1.5 * _POINTER * picture.frame.height


def _is_caret(box: Box, picture: Picture) -> bool:
    """A bar of one line's height. A single pixel is noise."""
    thin = box.width <= 2 * picture.scale + 2 and 3 * box.width <= box.height
    return (thin and is_small(box, picture)) or box.area <= picture.scale**2


def _above(pixels: Pixels, level: int) -> Pixels:
    return cv2.threshold(pixels, level, 255, cv2.THRESH_BINARY)[1]


def _tight(box: Box, mask: Pixels) -> Box:
    x, y, width, height = cv2.boundingRect(box.of(mask))
    return Box(box.left + x, box.top + y, box.left + x + width, box.top + y + height)


def _full_size(mask: Pixels, box: Box, scale: int) -> Pixels:
    part = Box(*(edge // scale for edge in box)).of(mask)
    return part.repeat(scale, 0).repeat(scale, 1)
