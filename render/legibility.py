"""The contrast of drawn text with what lies behind it, by the WCAG 2 formula."""

from collections.abc import Iterator

import numpy as np

from .pages import Page, TextRun
from .pictures import open_picture


def contrasts(page: Page) -> Iterator[tuple[TextRun, float, bool]]:
    """Each run, its contrast ratio over most of its area, and whether any of it reached the picture."""
    if not page.bare:
        return
    drawn, bare = np.asarray(open_picture(page.picture)), np.asarray(open_picture(page.bare))
    for run in page.runs:
        left, top, right, bottom = (max(0, round(edge)) for edge in run.box)
        behind = bare[top:bottom, left:right]
        if not (behind.size and run.color[3]):
            continue
        opacity = run.color[3] / 255
        ink = _luminance(np.array(run.color[:3]) * opacity + behind * (1 - opacity)) + 0.05
        paper = _luminance(behind) + 0.05
        ratio = np.percentile(np.maximum(ink / paper, paper / ink), 40)
        yield run, float(ratio), bool((drawn[top:bottom, left:right] != behind).any())


def _luminance(levels: np.ndarray) -> np.ndarray:
    share = levels / 255
    linear = np.where(share <= 0.04045, share / 12.92, ((share + 0.055) / 1.055) ** 2.4)
    return linear @ np.array([0.2126, 0.7152, 0.0722])
