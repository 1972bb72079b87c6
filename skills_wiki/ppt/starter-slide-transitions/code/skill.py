from typing import Literal

from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.presentation import Presentation


def apply(
    presentation: Presentation,
    *,
    effect: Literal["fade", "push", "wipe"] = "fade",
    speed: Literal["fast", "med", "slow"] = "med",
) -> None:
    """Gives every slide that has none the same quiet transition."""
    for slide in presentation.slides:
        if not slide.element.xpath(".//p:transition"):
            transition = parse_xml(
                f"<p:transition {nsdecls('p')} spd='{speed}'><p:{effect}/></p:transition>"
            )
            slide.element.insert_element_before(transition, "p:timing", "p:extLst")
