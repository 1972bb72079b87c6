"""Opening and saving a deck. The worker imports this, and a rebuild script holds a copy."""

import contextlib
import io
import re
import shutil
import zipfile
from pathlib import Path
from typing import Any

import pptx  # pip install python-pptx
from pptx.opc.constants import RELATIONSHIP_TYPE

WIDE = 12192000  # EMU: 16:9 at the default height


def load(file: Path | str | None) -> Any:
    if file is None:
        return blank()
    deck = io.BytesIO()
    with zipfile.ZipFile(file) as source, zipfile.ZipFile(deck, "w") as copy:
        for name in source.namelist():
            data = source.read(name)
            # python-pptx refuses a template, which differs only here.
            if name == "[Content_Types].xml":
                data = data.replace(b".template.main+xml", b".presentation.main+xml")
            copy.writestr(name, data)
    return pptx.Presentation(deck)


def blank() -> Any:
    """python-pptx's template, at 16:9, and without the gloss and shadows that it gives new shapes."""
    deck: Any = pptx.Presentation()
    for owner in (deck.slide_master, *deck.slide_layouts):
        for place in owner.element.xpath(".//p:sp/p:spPr/a:xfrm"):
            place.x, place.cx = (n * WIDE // deck.slide_width for n in (place.x, place.cx))
    deck.slide_width = WIDE
    del deck.element.sldSz.attrib["type"]
    theme = deck.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    flat = b'<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>'
    xml = re.sub(rb"<a:gradFill .*?</a:gradFill>", flat, theme.blob)
    xml = xml.replace(b'name="Office Theme"', b'name="No theme yet"')  # so a skill may give it one
    theme._blob = re.sub(rb"(?<=<a:effectStyle>).*?(?=</a:effectStyle>)", b"<a:effectLst/>", xml)
    deck.core_properties.last_modified_by = deck.core_properties.comments = ""
    return deck


def applying(deck: Any, parameters: dict[str, Any]) -> contextlib.AbstractContextManager[None]:
    return contextlib.nullcontext()


def save(deck: Any, file: Path) -> None:
    deck.save(str(file))


def deliver(file: Path | str, result: Path) -> None:
    shutil.copyfile(file, result)
