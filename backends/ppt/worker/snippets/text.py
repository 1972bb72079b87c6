"""Text, which is always written as plain characters."""

from typing import Any

from pptx.oxml.ns import qn
from pptx.text.text import Font
from pptx.util import Pt

from .paint import _add, _color, _fill


def _frame(shape: Any, fit: str = "", shrink: tuple = (100, 0), **layout: Any) -> None:
    """`layout` holds DrawingML's own settings, such as `anchor` and `wrap`; insets are in points."""
    frame = shape.text_frame._bodyPr
    for name, value in layout.items():
        frame.set(name, str(Pt(value) if name.endswith("Ins") else value))
    if fit == "normAutofit":
        _add(frame, "a:normAutofit", fontScale=shrink[0] * 1000, lnSpcReduction=shrink[1] * 1000)
    elif fit:
        _add(frame, f"a:{fit}")


def _letters(properties: Any, style: dict) -> None:
    font = Font(properties)
    switches = {"bold": "b", "italic": "i", "underline": "u", "strike": "strike", "caps": "cap"}
    for key, name in switches.items():
        if key in style:
            properties.set(
                name, str(int(style[key]) if isinstance(style[key], bool) else style[key])
            )
    for key, name, unit in (
        ("size", "sz", 100),
        ("spacing", "spc", 100),
        ("raised", "baseline", 1000),
    ):
        if key in style:
            properties.set(name, str(round(style[key] * unit)))
    if "color" in style:
        _fill(font.fill, style["color"])
    if "highlight" in style:
        _color(_add(properties, "a:highlight"), style["highlight"])
    if "font" in style:
        font.name = style["font"]


def _paragraph(properties: Any, style: dict) -> None:
    for key, name in {
        "level": "lvl",
        "align": "algn",
        "margin": "marL",
        "indent": "indent",
        "rtl": "rtl",
    }.items():
        if key in style:
            properties.set(name, str(Pt(style[key]) if key in ("margin", "indent") else style[key]))
    for key, tag in {"line": "lnSpc", "before": "spcBef", "after": "spcAft"}.items():
        if key in style:  # points, or a text such as "120%"
            amount, space = str(style[key]), _add(properties, f"a:{tag}")
            kind, unit = ("a:spcPct", 1000) if amount.endswith("%") else ("a:spcPts", 100)
            _add(space, kind, val=float(amount.rstrip("%")) * unit)
    if "bullet_color" in style:
        _color(_add(properties, "a:buClr"), style["bullet_color"])
    if "bullet_size" in style:
        _add(properties, "a:buSzPct", val=style["bullet_size"] * 1000)
    if "bullet_font" in style:
        _add(properties, "a:buFont", typeface=style["bullet_font"])
    if style.get("bullet") == "":
        _add(properties, "a:buNone")
    elif len(style.get("bullet", "")) > 4:  # a kind of numbering
        _add(properties, "a:buAutoNum", type=style["bullet"])
    elif "bullet" in style:
        _add(properties, "a:buChar", char=style["bullet"])


def _write(shape: Any, text: str | list, *styles: dict) -> None:
    """One style for each paragraph; the last goes on.

    Its `spans` mark words where they next occur, or after passing over a number of occurrences.
    """
    lines = text.split("\n") if isinstance(text, str) else [str(line) for line in text]
    for number, line in enumerate(lines):
        style = styles[min(number, len(styles) - 1)] if styles else {}
        paragraph = shape.text_frame.add_paragraph() if number else shape.text_frame.paragraphs[0]
        _paragraph(paragraph._pPr, style)
        pieces = []
        for words, marks, *passed in style.get("spans", ()):
            if starts := [at for at in range(len(line)) if line.startswith(words, at)]:
                start = starts[: sum(passed) + 1][-1]
                pieces += [(line[:start], style), (words, style | marks)]
                line = line[start + len(words) :]
        for words, look in [*pieces, (line, style)]:
            for at, part in enumerate(words.replace("\n", "\v").split("\v")):
                if at:
                    _letters(_add(paragraph._p.add_br(), "a:rPr"), look)
                if part:
                    run = paragraph.add_run()
                    run.text = part
                    _letters(run._r.get_or_add_rPr(), look)
                    run.hyperlink.address = look.get("link")
                    if "field" in look:
                        run._r.tag = qn("a:fld")
                        run._r.attrib.update(
                            {"id": "{00000000-0000-4000-8000-000000000001}", "type": look["field"]}
                        )
        if not paragraph.text:
            _letters(paragraph._p.get_or_add_endParaRPr(), style)
