import copy
import unicodedata

from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.presentation import Presentation
from pptx.util import Pt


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


def apply(presentation: Presentation, *, footer: str = "Harbour Ferries annual review") -> None:
    """Puts a footer and a live slide number on every slide but the cover."""
    width, height = presentation.slide_width.pt, presentation.slide_height.pt
    for number, slide in enumerate(presentation.slides, 1):
        if slide.slide_layout.element.xpath(".//p:ph[@type='ctrTitle']") or slide.element.xpath(
            ".//a:fld[@type='slidenum']"
        ):
            continue
        own = slide.slide_layout.element.xpath(".//p:sp[.//p:ph[@type='ftr' or @type='sldNum']]")
        for element in map(copy.deepcopy, own):
            element.xpath(".//p:cNvPr")[0].set(
                "id", str(max(one.shape_id for one in slide.shapes) + 1)
            )
            slide.shapes._spTree.append(element)
            if element.ph.get("type") == "ftr":
                slide.shapes[-1].text = footer[:60]
                slide.shapes[-1].text_frame.paragraphs[0].font.size = Pt(11)
        if not own:
            _text(
                slide,
                (0.06 * width, height - 28, 0.88 * width, 18),
                [(f"{footer}   {number}", 11, {"align": PP_ALIGN.RIGHT})],
            )
