"""Code on screen: find the editor, read its lines, and stitch the views into scripts."""

import cv2

from ..video.changes import Differ
from ..video.holds import Hold
from ..video.pictures import Picture
from .lines import LineReader
from .panes import Pane, PaneFinder, looks_like_code
from .stitching import Listing, add_view
from .views import View, read_view

_UNSETTLED = 3  # seconds after which a screen is read even though it is still moving


class ScreenReader:
    """Give it every hold of a video, in order."""

    def __init__(self) -> None:
        self._lines, self._finder = LineReader(), PaneFinder()
        self._panes: list[Pane] = []
        self._listings: list[Listing] = []
        self._read_at = -_UNSETTLED
        self._differ = Differ()
        self._last: Picture | None = None

    def read(self, hold: Hold) -> None:
        if hold.samples == 1 and hold.start - self._read_at < _UNSETTLED:
            return
        self._read_at = hold.start
        for earlier in filter(None, (self._last, hold.previous)):
            self._differ.between(earlier, hold.picture, hold.insets)
        self._last, pointer = hold.picture, self._differ.pointer_in(hold.picture)
        colours = hold.picture.frame.to_ndarray(format="bgr24")
        gray = cv2.cvtColor(colours, cv2.COLOR_BGR2GRAY)

        def look(pane: Pane) -> View | None:
            box = pane.locate(gray)
            view = box and read_view(colours, box, pane, hold.start, pointer, self._lines)
            return view if view and any(looks_like_code(row.text) for row in view.rows) else None

        views = list(filter(None, map(look, self._panes)))
        known = [view.box for view in views]
        for view in filter(None, map(look, self._finder.find(colours, gray, known))):
            views.append(view)
            known.append(view.box)
        self._panes = [view.pane for view in views]
        for view in views:
            add_view(self._listings, view, [pane for pane in self._panes if pane is not view.pane])

    def listings(self) -> list[Listing]:
        """Where one has imports, those without are logs and consoles. So is a part of another."""
        found = [one for one in self._listings if one.has_imports()] or self._listings
        by_length = sorted(found, key=lambda one: -len(one.keys()))
        whole = [
            one
            for at, one in enumerate(by_length)
            if not any(
                len(one.keys() - other.keys()) <= len(one.keys()) / 4 for other in by_length[:at]
            )
        ]
        return [one for one in found if one in whole]
