"""Layouts, text that fits, and shapes. Boxes are left, top, width and height, in points."""

import unicodedata

from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.oxml.xmlchemy import OxmlElement
from pptx.util import Pt

from .theme import _house_style, _is_bare


def _kinds(layout):
    found = [one.element.ph.get("type", "obj") for one in layout.placeholders]
    return [kind for kind in found if kind not in ("dt", "ftr", "sldNum")]


def _layout(deck, *wanted):
    """By the types of its placeholders, as templates name and order their layouts as they like."""

    def distance(layout):
        kinds = _kinds(layout)
        lacks_title = not {"title", "ctrTitle"} & {*kinds}
        upright = len(layout.element.xpath('.//p:ph[@orient="vert"]'))
        return (
            9 * lacks_title
            + 2 * len({*wanted} - {*kinds})
            + abs(len(kinds) - len(wanted))
            + upright
        )

    return min(deck.slide_layouts, key=distance)


def _box_of(shape):
    return tuple(value / 12700 for value in (shape.left, shape.top, shape.width, shape.height))


def _slide(deck, title, kinds=("title",), size=30):
    """A new slide with its title, and the box that the template keeps for content."""
    if _is_bare(deck) and not deck.slides:
        _house_style(deck)
    slide = deck.slides.add_slide(_layout(deck, *kinds))
    _write(slide.shapes.title, [(title, size, {})], least=0.55)
    bodies = [
        one
        for one in _layout(deck, "title", "obj").placeholders
        if one.element.ph.get("type", "obj") in ("obj", "body")
    ]
    width, height = deck.slide_width.pt, deck.slide_height.pt
    left, top, across, down = (
        _box_of(bodies[0]) if bodies else (0.06 * width, 0.24 * height, 0.88 * width, 0.64 * height)
    )
    return slide, (left + 7, top, across - 14, down)


def _finish(slide):
    for one in list(slide.placeholders):
        if one.has_text_frame and not one.text_frame.text.strip():
            one.element.getparent().remove(one.element)


def _count(items, name, least, most):
    if not least <= len(items) <= most:
        raise ValueError(f"`{name}` takes {least} to {most} items, and has {len(items)}.")


def _lines(text, size, width):
    """How many lines the text takes, at a generous guess of each letter's width."""
    count = 0
    for paragraph in str(text).split("\n"):
        count, used = count + 1, 0
        for word in paragraph.split():
            wide = size * sum(
                1.05
                if unicodedata.east_asian_width(c) in "WF"
                else 0.68
                if c.isupper() or ord(c) > 0x24F
                else 0.53
                for c in word
            )
            if used and used + wide > width:
                count, used = count + 1, 0
            count, used = count + int(wide // width), used + wide % width + 0.27 * size
    return count


def _scale(paragraphs, width, height, least=0.6):
    """The largest share of their sizes at which the paragraphs fit."""
    for step in range(100, int(least * 100) - 1, -4):
        sizes = [(text, size * step / 100) for text, size, _ in paragraphs if text]
        if (
            sum(
                _lines(text, size, width) * size * 1.22 + 0.35 * size * bool(at)
                for at, (text, size) in enumerate(sizes)
            )
            <= height
        ):
            return step / 100
    raise ValueError(
        f"{max((str(one[0]) for one in paragraphs), key=len)[:40]!r}... is too long for its place. Shorten it, or split the slide."
    )


def _write(shape, paragraphs, least=0.6, scale=None, indent=0):
    """Each paragraph is its text, its size, and any of `bold`, `colour`, `heading` and `align`."""
    frame = shape.text_frame
    frame.word_wrap, frame.auto_size = True, MSO_AUTO_SIZE.NONE
    width = (shape.width - frame.margin_left - frame.margin_right) / 12700 - indent
    scale = scale or _scale(
        paragraphs, width, (shape.height - frame.margin_top - frame.margin_bottom) / 12700, least
    )
    for at, (text, size, look) in enumerate(one for one in paragraphs if one[0]):
        paragraph = frame.add_paragraph() if at else frame.paragraphs[0]
        paragraph.text, paragraph.alignment = str(text), look.get("align")
        paragraph.space_before = Pt(0.35 * size * scale * bool(at))
        for run in paragraph.runs:
            run.font.size, run.font.bold = Pt(round(size * scale)), look.get("bold")
            if "colour" in look:
                run.font.color.theme_color = look["colour"]
            if look.get("heading"):
                run.font.name = "+mj-lt"
    return shape


def _text(slide, box, paragraphs, anchor=MSO_ANCHOR.TOP, scale=None):
    shape = slide.shapes.add_textbox(*map(Pt, box))
    frame = shape.text_frame
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    frame.vertical_anchor = anchor
    return _write(shape, paragraphs, scale=scale)


def _texts(slide, boxes, groups, anchor=MSO_ANCHOR.TOP):
    """Siblings share one size: that of the one with most to say."""
    scale = min(_scale(group, *box[2:]) for box, group in zip(boxes, groups, strict=True))
    return [
        _text(slide, box, group, anchor, scale) for box, group in zip(boxes, groups, strict=True)
    ]


def _shape(slide, box, colour=MSO_THEME_COLOR.ACCENT_1, opacity=1, kind=MSO_SHAPE.RECTANGLE):
    """A see-through wash of the text colour makes a card on light and dark templates alike."""
    shape = slide.shapes.add_shape(kind, *map(Pt, box))
    shape.line.fill.background()
    shape.shadow.inherit = False
    shape.fill.solid()
    shape.fill.fore_color.theme_color = colour
    if opacity < 1:
        shape.element.xpath("p:spPr/a:solidFill/*")[0].append(alpha := OxmlElement("a:alpha"))
        alpha.set("val", str(round(opacity * 100_000)))
    return shape


def _label(shape, text, size, colour):
    frame = shape.text_frame
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    frame.vertical_anchor = MSO_ANCHOR.MIDDLE
    _write(shape, [(text, size, {"bold": True, "colour": colour, "align": PP_ALIGN.CENTER})])


def _columns(box, count, gap=18):
    left, top, width, height = box
    each = (width - gap * (count - 1)) / count
    return [(left + at * (each + gap), top, each, height) for at in range(count)]


def _inset(box, by, above=0):
    return box[0] + by, box[1] + by + above, box[2] - 2 * by, box[3] - 2 * by - above


def _target_slide(deck, target):
    if not deck.slides or (
        target and not (target.isdigit() and 0 < int(target) <= len(deck.slides))
    ):
        raise ValueError(
            f"`target` must be a slide's number, and the deck has {len(deck.slides)} slides."
        )
    return deck.slides[int(target or 0) - 1]
