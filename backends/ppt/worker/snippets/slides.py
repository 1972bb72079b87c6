"""Themes, layouts, placeholders and the slide's size."""

import re
from typing import Any
from xml.sax.saxutils import quoteattr

from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]
from pptx.dml.fill import FillFormat
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml.xmlchemy import OxmlElement
from pptx.util import Pt

from .paint import _fill


def _theme(
    presentation: Any,
    size: tuple,
    colors: dict,
    heading_font: str,
    body_font: str,
    *fills: Any,
    **roles: str,
) -> None:
    """Give a new deck this size and theme. One with slides, or from a template, keeps its own."""
    part = presentation.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    xml = part.blob.decode()
    if presentation.slides or 'name="No theme yet"' not in xml:
        return
    xml = xml.replace('name="No theme yet"', 'name="House style"')
    across, down = Pt(size[0]) / presentation.slide_width, Pt(size[1]) / presentation.slide_height
    for owner in (presentation.slide_master, *presentation.slide_layouts):
        for place in owner.element.xpath(".//p:sp/p:spPr/a:xfrm"):
            place.x, place.cx = round(place.x * across), round(place.cx * across)
            place.y, place.cy = round(place.y * down), round(place.cy * down)
    presentation.slide_width, presentation.slide_height = map(Pt, size)
    for name, color in colors.items():
        swatch = f'<a:{name}><a:srgbClr val="{int(color.lstrip("#"), 16):06X}"/></a:{name}>'
        xml = re.sub(f"<a:{re.escape(name)}>.*?</a:{re.escape(name)}>", swatch, xml)
    for role, font in (("major", heading_font), ("minor", body_font)):
        head = f"<a:{role}Font><a:latin typeface="
        xml = xml.replace(f'{head}"Calibri"', head + quoteattr(font))
    if fills:  # the three with which chart styles paint
        holders = [OxmlElement("p:spPr") for _ in fills]
        for holder, paint in zip(holders, fills, strict=True):
            _fill(FillFormat.from_fill_parent(holder), paint)
        written = "".join(etree.tostring(holder[0], encoding="unicode") for holder in holders)
        xml = re.sub("(?<=<a:fillStyleLst>).*?(?=</a:fillStyleLst>)", written, xml)
    part._blob = xml.encode()
    presentation.slide_master.element.xpath("p:clrMap")[0].attrib.update(roles)


def _kind(placeholder: Any) -> str:
    kind: str = placeholder.element.ph.get("type", "obj")
    return {"ctrTitle": "title", "subTitle": "subtitle", "body": "text", "obj": "body"}.get(
        kind, kind
    )


def _layout(presentation: Any, *kinds: str) -> Any:
    """The layout whose placeholders are nearest to those kinds, whatever its name or its place."""

    def distance(layout: Any) -> float:
        spare = [
            kind for kind in map(_kind, layout.placeholders) if kind not in ("dt", "ftr", "sldNum")
        ]
        cost = len(layout.element.xpath('.//p:ph[@orient="vert"]')) * 0.5
        for kind in kinds:
            fitting = [kind] if kind == "title" else [kind, "body", "text", "subtitle"]
            found = next((one for one in fitting if one in spare), None)
            cost += 0 if found == kind else 0.4 if found else 3
            if found:
                spare.remove(found)
        return cost + len(spare)

    layouts = [layout for master in presentation.slide_masters for layout in master.slide_layouts]
    return min(layouts, key=distance)


def _placeholder(slide: Any, kind: str, place: int = 0) -> Any:
    """One of the slide's placeholders that suits that kind or, if it has too few, a text box."""
    fitting = [kind] if kind == "title" else [kind, "body", "text", "subtitle"]
    found = [one for one in slide.placeholders if _kind(one) in fitting]
    found.sort(key=lambda one: fitting.index(_kind(one)))
    if place < len(found):
        slide.shapes._spTree.append(found[place].element)  # in front of what is drawn so far
        return found[place]
    top, height = (20, 80) if kind == "title" else (130, 300)
    box = slide.shapes.add_textbox(*map(Pt, (36, top, 648, height)))
    box.text_frame.word_wrap = True
    return box


def _nth_placeholder(slide: Any, number: int) -> Any:
    """Templates number their placeholders as they like, so count them, with the title as 0."""
    others = [one for one in slide.placeholders if _kind(one) != "title"]
    if 0 < number <= len(others):
        return others[number - 1]
    return _placeholder(slide, "body" if number else "title", len(others) if number else 0)


def _drop_unfilled(slide: Any, filled: list) -> None:
    for placeholder in list(slide.placeholders):
        if placeholder.has_text_frame and placeholder not in filled:
            placeholder.element.getparent().remove(placeholder.element)


def _fit(slide: Any, width: float, height: float) -> None:
    """Scale what was drawn for a slide of that size to the deck's own, and centre it."""
    deck = slide.part.package.presentation_part.presentation
    sizes = [(Pt(width), deck.slide_width), (Pt(height), deck.slide_height)]
    factor = min(new / old for old, new in sizes)
    if all(abs(old - new) < 2000 for old, new in sizes):
        return
    for place in slide.element.xpath("p:cSld/p:spTree/*/*/a:xfrm | p:cSld/p:spTree/*/p:xfrm"):
        stretches = not place.getparent().getparent().tag.endswith("}pic")
        for (start, span), (old, new) in zip((("x", "cx"), ("y", "cy")), sizes, strict=True):
            edges = [getattr(place, start), getattr(place, start) + getattr(place, span)]
            first, last = (round((edge - old / 2) * factor + new / 2) for edge in edges)
            first = 0 if stretches and abs(edges[0]) < 9000 else first
            last = new if stretches and abs(edges[1] - old) < 9000 else last
            setattr(place, start, first)
            setattr(place, span, max(0, last - first))
    for path, name, least in (
        ("*[@sz][not(self::p:ph)]", "sz", 100),
        ("a:gridCol", "w", 0),
        ("a:tr", "h", 0),
    ):
        for element in slide.element.xpath(f".//{path}"):
            element.set(name, str(max(least, round(int(element.get(name)) * factor))))


def _as_new_deck(presentation: Any) -> tuple:
    """Give the deck the size that a script expects of a new one, until `_restore_size`."""
    before = (presentation.slide_width, presentation.slide_height, len(presentation.slides))
    presentation.slide_width, presentation.slide_height = Pt(720), Pt(540)
    return before


def _restore_size(presentation: Any, before: tuple) -> None:
    drawn_for = (presentation.slide_width.pt, presentation.slide_height.pt)
    presentation.slide_width, presentation.slide_height, count = before
    for slide in list(presentation.slides)[count:]:
        _fit(slide, *drawn_for)
