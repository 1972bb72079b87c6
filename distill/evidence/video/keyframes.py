"""Choose the frames that show a video's steps."""

from collections.abc import Iterable, Iterator

from ..pieces import Piece
from .changes import Differ
from .holds import Hold
from .pictures import Box, Picture, around
from .sampling import TICK

_SETTLED = 4  # samples: longer than the pause between two typed lines
_RESTLESS = 12  # seconds without a settled frame, after which short pauses must do
_PERIOD = 4  # seconds between frames where there is not even a pause
_POPUP = 0.01  # share of the screen


def keyframes(holds: Iterable[Hold], differ: Differ) -> Iterator[tuple[Piece, Picture]]:
    """Each frame that shows something new, with the region that changed since the one before."""
    last: Hold | None = None
    for hold in _worth_a_frame(holds, differ):
        frame = hold.picture.frame
        boxes = _between(last, hold, differ) if last else [Box(0, 0, frame.width, frame.height)]
        if boxes:
            left, top, right, bottom = around(boxes)
            piece = Piece(
                kind="image",
                text="",
                seconds=(round(hold.start, 3), round(hold.start + hold.samples * TICK, 3)),
                time=round(hold.picture.time, 3),
                region=(left, top, right, bottom),
                cut=hold.cut,
                settled=hold.samples > 1 and not hold.playing,
            )
            yield piece, hold.picture
            last = hold


def _between(before: Hold, after: Hold, differ: Differ) -> list[Box]:
    ignored = [] if after.playing else [*before.insets, *after.insets]
    return differ.between(before.picture, after.picture, ignored)


def _worth_a_frame(holds: Iterable[Hold], differ: Differ) -> Iterator[Hold]:
    """Settled holds, and those brief ones that no settled hold stands for."""
    settled: Hold | None = None
    brief: list[Hold] = []
    for hold in holds:
        if hold.samples < _SETTLED:
            brief.append(hold)
            if hold.start - brief[0].start > _RESTLESS:
                yield from _spread(brief)
                brief, settled = [], None
            continue
        for one, following in zip(brief, [*brief[1:], hold], strict=False):
            if one.samples > 1 and (following.cut or _is_popup(one, settled, hold, differ)):
                yield one
        hold.cut |= any(one.cut for one in brief)
        yield hold
        brief, settled = [], hold
    yield from _spread(brief)
    yield from brief[-1:]


def _spread(brief: list[Hold]) -> Iterator[Hold]:
    latest = brief[0].start - _PERIOD / 2 if brief else 0
    cut = False
    for hold in brief:
        if hold.samples > 1 or cut or hold.start - latest >= _PERIOD:
            hold.cut |= cut
            latest, cut = hold.start, False
            yield hold
        else:
            cut = hold.cut  # the frame after a cut is clear of any dissolve


def _is_popup(hold: Hold, before: Hold | None, after: Hold, differ: Differ) -> bool:
    """Whether it shows something large, such as a menu, that was not there and is then gone."""
    if before is None:
        return False
    large = _POPUP * hold.picture.frame.width * hold.picture.frame.height
    shown = [box for box in _between(before, hold, differ) if box.area > large]
    lasting = _between(before, after, differ) if shown else []
    return any(sum(b.area for b in lasting if b.meets(box)) < box.area / 10 for box in shown)
