"""Divide a video's samples into holds: stretches in which nothing happens on the screen."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
from scenedetect import ContentDetector, FrameTimecode

from .changes import Differ, changed_boxes, changed_pixels, is_small
from .insets import Insets
from .pictures import Box, Picture, Pixels

_AHEAD = 20  # samples that are seen before one is judged, so that an inset is known from its start
_BEHIND = 6
_PLAYING = 20  # samples between frames of an animation that is no inset
_SHOWN = 3  # the sample that stands for its hold: by then the codec has sharpened it


@dataclass
class Hold:
    picture: Picture
    previous: Picture  # the sample before it, against which the pointer can be found
    start: float
    insets: list[Box]
    cut: bool  # it opens a new shot
    playing: bool  # nothing has happened but an animation in the middle of the screen
    samples: int = 1


def holds(samples: Iterable[Picture], differ: Differ) -> Iterator[Hold]:
    cuts = ContentDetector(min_scene_len=1)
    history: deque[Picture] = deque(maxlen=_BEHIND)
    hold = None
    for number, (picture, changed, following, insets) in enumerate(_with_lookahead(samples)):
        previous = history[-1] if history else picture
        moved = changed is not None and _moved(
            changed, [*history, picture, following], differ, insets
        )
        playing = bool(hold and hold.samples >= _PLAYING and _has_animation(picture, insets))
        if hold and not (moved or playing):
            hold.samples += 1
            if hold.samples <= _SHOWN:
                hold.picture, hold.previous, hold.insets = picture, previous, insets
        else:
            if hold:
                yield hold
            colours = cv2.cvtColor(cv2.resize(picture.thumbnail, (96, 54)), cv2.COLOR_YUV2BGR)
            cut = bool(cuts.process_frame(FrameTimecode(number, 2.0), colours))
            hold = Hold(picture, previous, picture.time, insets, cut, playing and not moved)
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


def _moved(changed: Pixels, window: list[Picture], differ: Differ, insets: list[Box]) -> bool:
    """A small change counts only if it stays, and does not just bring back what was there."""
    *older, before, now, after = window
    boxes = changed_boxes(changed, now, insets)
    if not all(is_small(box, now) for box in boxes):
        return True
    boxes = [
        box
        for box in boxes
        if not _undone(box, before, now, after)
        and not any(_undone(box, now, before, earlier) for earlier in older)
    ]
    for earlier in (before, *older[:1]):  # a pointer that creeps is told only over a longer time
        if boxes:
            since = differ.between(earlier, now, insets, changed if earlier is before else None)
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


def _undone(box: Box, *pictures: Picture) -> bool:
    """Whether the third picture is like the first again, where the second differs from it."""
    first, second, third = (box.of(picture.planes[0]) for picture in pictures)
    if not first.shape == second.shape == third.shape:
        return False
    changed = cv2.absdiff(first, second) > 20
    return (changed & (cv2.absdiff(first, third) <= 10)).sum() > 0.7 * changed.sum()
