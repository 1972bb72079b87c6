"""Divide a video's samples into holds: stretches in which nothing happens on the screen."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
from scenedetect import ContentDetector, FrameTimecode

from .changes import Differ, changed_pixels, is_small
from .insets import Insets
from .pictures import Box, Picture, Pixels

_AHEAD = 20  # samples that are seen before one is judged, so that an inset is known from its start
_BEHIND = 6
_PLAYING = 20  # samples between frames of an animation that is no inset
_SHOWN = 3  # the sample that stands for its hold: by then the codec has sharpened it


@dataclass
class Hold:
    picture: Picture
    start: float
    insets: list[Box]
    cut: bool  # it opens a new shot
    pointer: Box | None = None
    samples: int = 1
    playing: bool = False  # nothing has happened but an animation in the middle of the screen


def holds(samples: Iterable[Picture], differ: Differ) -> Iterator[Hold]:
    cuts = ContentDetector(min_scene_len=1)
    history: deque[Picture] = deque(maxlen=_BEHIND)
    hold = None
    for number, (picture, changed, following, insets) in enumerate(_with_lookahead(samples)):
        boxes = [] if changed is None else differ.between(history[-1], picture, insets, changed)
        pointer = differ.pointer_in(picture) if boxes or not hold or hold.samples < _SHOWN else None
        moved = not hold or _moved(boxes, history, picture, following, differ, insets)
        playing = bool(hold and hold.samples >= _PLAYING and _has_animation(picture, insets))
        if hold and not (moved or playing):
            hold.samples += 1
            if hold.samples <= _SHOWN:
                hold.picture, hold.insets, hold.pointer = picture, insets, pointer
        else:
            if hold:
                yield hold
            colours = cv2.cvtColor(cv2.resize(picture.thumbnail, (96, 54)), cv2.COLOR_YUV2BGR)
            cut = bool(cuts.process_frame(FrameTimecode(number, 2.0), colours))
            hold = Hold(picture, picture.time, insets, cut, pointer, playing=playing and not moved)
        history.append(picture)
    if hold:
        yield hold


def _with_lookahead(
    samples: Iterable[Picture],
) -> Iterator[tuple[Picture, Pixels | None, Picture, list[Box]]]:
    """Each sample, what changed with it, the next sample, and the insets around that time."""
    insets, zones = Insets(), []
    waiting: deque[tuple[Picture, Pixels | None]] = deque()
    given = 0
    for picture in itertools.chain(samples, [None]):
        if picture:
            waiting.append((picture, changed_pixels(waiting[-1][0], picture) if waiting else None))
            insets.note(*waiting[-1])
        while len(waiting) > (_AHEAD if picture else 0):
            zones = insets.zones() if given % 4 == 0 else zones
            now, changed = waiting.popleft()
            given += 1
            yield now, changed, waiting[0][0] if waiting else now, zones


def _moved(
    boxes: list[Box],
    history: deque[Picture],
    picture: Picture,
    following: Picture,
    differ: Differ,
    insets: list[Box],
) -> bool:
    """A small change counts only if it stays, and does not just bring back what was there."""
    if not all(is_small(box, picture) for box in boxes):
        return True
    boxes = [box for box in boxes if _stays(box, history[-1], picture, following)]
    for earlier in list(history)[-2::-1]:
        if boxes:
            since = differ.between(earlier, picture, insets)
            boxes = [box for box in boxes if any(map(box.meets, since))]
    return bool(boxes)


def _has_animation(picture: Picture, insets: list[Box]) -> bool:
    """A webcam stands near an edge."""
    width, height = picture.frame.width, picture.frame.height
    return any(
        width / 10 < box.left < box.right < width * 0.9
        and height / 10 < box.top < box.bottom < height * 0.9
        for box in insets
    )


def _stays(box: Box, *pictures: Picture) -> bool:
    before, now, after = (box.of(picture.planes[0]) for picture in pictures)
    if not before.shape == now.shape == after.shape:
        return True
    arrived = cv2.absdiff(before, now) > 20
    gone = arrived & (cv2.absdiff(before, after) <= 10)
    return gone.sum() <= 0.7 * arrived.sum()
