"""A decoded frame, in the forms that comparing it needs."""

import copy
from functools import cached_property
from typing import Any, NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]

CELL = 8  # reduced pixels to a side of one pixel of the thumbnail
_REDUCED_HEIGHT = 540


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> int:
        return self.width * self.height

    def of(self, pixels: Pixels) -> Pixels:
        return pixels[self.top : self.bottom, self.left : self.right]

    def grown(self, across: int, down: int | None = None) -> "Box":
        down = across if down is None else down
        left, top = max(0, self.left - across), max(0, self.top - down)
        return Box(left, top, self.right + across, self.bottom + down)

    def moved(self, across: int, down: int) -> "Box":
        return Box(self.left + across, self.top + down, self.right + across, self.bottom + down)

    def scaled(self, factor: int) -> "Box":
        return Box(*(edge * factor for edge in self))

    def meets(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


def around(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def blobs(mask: Pixels) -> list[Box]:
    """The bounds of each connected part of a mask, outermost parts only."""
    outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return [Box(x, y, x + w, y + h) for x, y, w, h in map(cv2.boundingRect, outlines)]


class Picture:
    def __init__(self, frame: Any, time: float) -> None:
        self.frame, self.time = frame, time
        self.scale = max(1, frame.height // _REDUCED_HEIGHT)  # full pixels to a reduced one

    def at(self, time: float) -> Self:
        later = copy.copy(self)
        later.time = time
        return later

    def prepared(self) -> Self:
        """Do the work on it in this thread."""
        _ = self.thumbnail
        return self

    @cached_property
    def planes(self) -> list[Pixels]:
        """Y, U and V, as views of the decoder's own memory where it has them."""
        frame = self.frame
        if frame.format.name not in ("yuv420p", "yuvj420p", "yuv444p", "yuv422p"):
            frame = frame.reformat(format="yuv420p")
        return [
            np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)[:, : plane.width]
            for plane in frame.planes
        ]

    @cached_property
    def reduced(self) -> list[Pixels]:
        """The planes at one size, averaged so that compression noise is low."""
        luma, *colour = self.planes
        size = (self.frame.width // self.scale, self.frame.height // self.scale)
        luma = cv2.blur(luma, (2, 2)) if self.scale == 1 else luma
        return [
            p if p.shape[::-1] == size else cv2.resize(p, size, interpolation=cv2.INTER_LINEAR)
            for p in (luma, *colour)
        ]

    @cached_property
    def thumbnail(self) -> Pixels:
        """YUV, with one pixel for each cell."""
        planes = self.reduced
        for _ in range(3):  # OpenCV has a fast path for exact halves
            height, width = (max(1, side // 2) for side in planes[0].shape)
            planes = [
                cv2.resize(
                    p[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA
                )
                for p in planes
            ]
        return cv2.merge(planes)

    def jpeg(self) -> bytes:
        colours = self.frame.to_ndarray(format="bgr24")
        return cv2.imencode(".jpg", colours, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes()
