"""Find the parts of a screen that always move, such as a webcam inset."""

from collections import deque

import cv2
import numpy as np

from .pictures import CELL, Box, Picture, Pixels, around, blobs

_MEMORY = 60  # samples
_RESTLESS = 0.35  # share of the samples in which the heart of an inset changes
_LARGEST = 0.16  # share of the screen; what is larger is the subject
_SMALLEST = 3  # cells to a side; what is smaller is a caret or a pointer


class Insets:
    def __init__(self) -> None:
        self._activity: deque[Pixels] = deque(maxlen=_MEMORY)
        self._scale = 1
        self._known: list[Box] = []  # in cells

    def note(self, picture: Picture, changed: Pixels | None) -> None:
        """Take in what changed from the sample before."""
        rows, columns = picture.thumbnail.shape[:2]
        if self._activity and self._activity[-1].shape != (rows, columns):
            self._activity.clear()
        cells = np.zeros((rows, columns), bool)
        if changed is not None:
            spread = cv2.dilate(changed, np.ones((CELL, CELL), np.uint8), anchor=(0, 0))
            cells = spread[: rows * CELL : CELL, : columns * CELL : CELL] > 0
        self._activity.append(cells)
        self._scale = picture.scale * CELL

    def zones(self) -> list[Box]:
        """In full pixels, with a margin for a wider gesture."""
        activity = np.array(self._activity)
        areas = np.count_nonzero(activity, axis=(1, 2))
        usual = activity[areas <= 2 * np.median(areas) + 8]  # not a scroll, which would join in
        if len(usual) < 8:
            return []
        counts = usual.sum(axis=0, dtype=np.uint8)
        often = (counts >= max(3, len(usual) // 14)).astype(np.uint8)
        # A speaker who sits still for a while is still there.
        zones = [box for box in self._known if box.of(often).any()]
        for box in blobs(cv2.morphologyEx(often, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))):
            restless = box.of(counts).max() >= _RESTLESS * len(usual)
            short, long = sorted((box.width, box.height))  # a line that is being typed is flat
            fits = max(_SMALLEST, long / 4) <= short and box.area <= _LARGEST * often.size
            if restless and fits:
                joined = around([box, *filter(box.meets, zones)])
                zones = [zone for zone in zones if not zone.meets(box)]
                zones.append(joined if joined.area <= _LARGEST * often.size else box)
        self._known = zones
        return [
            box.grown(1 + box.width // 8, 1 + box.height // 8).scaled(self._scale) for box in zones
        ]
