"""Slides that open, divide and close a deck."""

from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.presentation import Presentation
from pptx.util import Pt

from .common import _box_of, _columns, _count, _finish, _shape, _slide, _text, _texts, _write
from .theme import _accent_ink, _on_accent


def _title_slide(deck, title, subtitle):
    """The template's title layout. A panel is drawn only where that leaves the right third free."""
    slide, _ = _slide(deck, title, ("ctrTitle", "subTitle"), 46)
    left, top, across, down = _box_of(slide.shapes.title)
    others = [one for one in slide.placeholders if one != slide.shapes.title and one.has_text_frame]
    if others:
        _write(others[0], [(subtitle, 20, {"colour": MSO_THEME_COLOR.TEXT_1})])
    else:
        _text(slide, (left + 7, top + down + 10, across - 14, 70), [(subtitle, 20, {})])
    width, height = deck.slide_width.pt, deck.slide_height.pt
    if left + across < 0.66 * width:
        slide.shapes.title.text_frame.vertical_anchor = MSO_ANCHOR.BOTTOM
        _shape(slide, (left + 7, top + down + 8, 72, 4), MSO_THEME_COLOR.ACCENT_2)
        _shape(slide, (0.68 * width, 0, 0.32 * width, height))
        for share in (0.28, 0.2, 0.12):
            ring = (
                0.84 * width - share * width / 2,
                0.72 * height - share * width,
                share * width,
                share * width,
            )
            _shape(slide, ring, MSO_THEME_COLOR.BACKGROUND_1, 0.14, MSO_SHAPE.OVAL)
    _finish(slide)


def cover_slide(
    presentation: Presentation,
    *,
    title: str = "A quieter way to move a city",
    subtitle: str = "Electric ferries: results of the first year",
) -> None:
    """Cover slide: adds a title slide with a large title, a rule and a panel in the accent colour.

    Category: shell/cover
    Tags: cover, title slide, opening
    Use: Use it as the first slide of any deck.
    How: It fills the template's own title layout, found by its centred-title and subtitle placeholders. The
        title sits on its baseline above a short rule, so one line or three look equally settled.
    Pitfalls: State the deck's point in under ten words. Where a template's title spans the slide, the panel is
        left out, as the template has its own design.
    title: The deck's title.
    subtitle: The occasion, speaker or date.
    """
    _title_slide(presentation, title, subtitle)


def agenda_slide(
    presentation: Presentation,
    *,
    title: str = "Agenda",
    items: list[list[str]] = [
        ["Where we are", "Riders, reliability and cost after one year"],
        ["What we learned", "Three things that surprised us"],
        ["The choice ahead", "Lease more boats, or build our own"],
        ["Next steps", "What we need from the board today"],
    ],
) -> None:
    """Agenda slide: adds a numbered agenda in ruled rows, each with a topic and a line about it.

    Category: shell/agenda
    Tags: agenda, contents, outline, numbered list
    Use: Use it after the cover of a deck with three or more parts.
    How: The content area is divided into equal rows. Large numerals in the accent lead the eye down, and hairlines
        separate rows without boxing them.
    Pitfalls: Use the same words on the divider slides. More than seven topics is a list, not an agenda.
    title: The slide's title.
    items: Two to seven rows of a topic and, optionally, a description.
    """
    _count(items, "items", 2, 7)
    slide, (left, top, width, height) = _slide(presentation, title)
    step = min(height / len(items), 86)
    tops = [top + at * step for at in range(len(items))]
    for number, y in enumerate(tops, 1):
        _shape(slide, (left, y, width, 0.8), MSO_THEME_COLOR.TEXT_1, 0.2)
        _text(
            slide,
            (left, y + 3, 60, step - 6),
            [
                (
                    f"{number:02}",
                    28,
                    {"heading": True, "bold": True, "colour": _accent_ink(presentation)},
                )
            ],
            MSO_ANCHOR.MIDDLE,
        )
    for start, share, part, size, bold in (
        (0, 0.4, slice(1), 22, True),
        (0.43, 0.57, slice(1, 2), 18, False),
    ):
        boxes = [
            (left + 70 + start * (width - 70), y + 3, share * (width - 70), step - 6) for y in tops
        ]
        _texts(
            slide,
            boxes,
            [[("".join(item[part]), size, {"bold": bold})] for item in items],
            MSO_ANCHOR.MIDDLE,
        )
    _finish(slide)


def divider_slide(
    presentation: Presentation,
    *,
    number: int = 2,
    title: str = "What we learned",
    subtitle: str = "Three things that surprised us",
) -> None:
    """Section divider: adds a slide with a band of the accent colour, a large number and the section's name.

    Category: shell/divider
    Tags: divider, section, chapter
    Use: Use it between the parts of a deck of ten slides or more.
    How: The real title placeholder is moved onto a full-width band, so outline view and screen readers still find
        it. Its colour is whichever of the theme's text and background contrasts more with the accent.
    Pitfalls: A divider before a section of one slide only slows the talk.
    number: The section's number.
    title: Its name.
    subtitle: One line about it.
    """
    slide, (left, _, width, _) = _slide(presentation, "")
    height, ink = presentation.slide_height.pt, _on_accent(presentation)
    _shape(slide, (0, 0.27 * height, presentation.slide_width.pt, 0.46 * height))
    _text(
        slide,
        (left, 0.3 * height, 150, 0.4 * height),
        [(f"{number:02}", 96, {"heading": True, "bold": True, "colour": ink})],
        MSO_ANCHOR.MIDDLE,
    )
    heading = slide.shapes.title
    heading.left, heading.top, heading.width, heading.height = map(
        Pt, (left + 163, 0.3 * height, width - 163, 0.23 * height)
    )
    heading.text_frame.vertical_anchor = MSO_ANCHOR.BOTTOM
    slide.shapes._spTree.append(heading.element)
    _write(heading, [(title, 40, {"colour": ink, "align": PP_ALIGN.LEFT})])
    _text(
        slide,
        (left + 170, 0.54 * height, width - 170, 0.15 * height),
        [(subtitle, 20, {"colour": ink})],
    )
    _finish(slide)


def closing_slide(
    presentation: Presentation,
    *,
    title: str = "What we ask of you today",
    actions: list[list[str]] = [
        ["Approve two more boats", "Board, this meeting"],
        ["Reserve the east berth", "Port office, by March"],
        ["Open crew training", "Operations, by May"],
    ],
    contact: str = "Questions: ferries@example.org",
) -> None:
    """Closing slide: adds a last slide of numbered actions with their owners, over a contact line.

    Category: shell/closing
    Tags: closing, next steps, call to action, summary
    Use: Use it to end on decisions, as this slide stays up during questions.
    How: Each action gets a column under a thick rule, with its owner and date in lighter type. A band in the accent
        closes the slide and carries the contact.
    Pitfalls: Begin each action with a verb, and name one owner. A bare "Thank you" wastes the slide that is seen longest.
    title: The slide's title.
    actions: One to four rows of an action and its owner.
    contact: Where to send questions.
    """
    _count(actions, "actions", 1, 4)
    slide, (left, top, width, height) = _slide(presentation, title)
    boxes = _columns((left, top + 20, width, height - 100), len(actions), 30)
    for x, y, across, _ in boxes:
        _shape(slide, (x, y, across, 4))
    look = {"heading": True, "bold": True, "colour": _accent_ink(presentation)}
    groups = [
        [(str(n), 48, look), (action[0], 24, {"bold": True}), ("".join(action[1:2]), 18, {})]
        for n, action in enumerate(actions, 1)
    ]
    _texts(slide, [(x, y + 14, across, down - 14) for x, y, across, down in boxes], groups)
    if contact:
        _shape(slide, (left, top + height - 58, width, 58))
        _text(
            slide,
            (left + 20, top + height - 54, width - 40, 50),
            [(contact, 20, {"colour": _on_accent(presentation)})],
            MSO_ANCHOR.MIDDLE,
        )
    _finish(slide)
