"""A slide fades in, and then each of its shapes makes its entrance on a click."""

from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.presentation import Presentation

CLICK = """
<p:par><p:cTn fill="hold"><p:stCondLst><p:cond delay="indefinite"/></p:stCondLst><p:childTnLst>
<p:par><p:cTn fill="hold"><p:stCondLst><p:cond delay="0"/></p:stCondLst><p:childTnLst>
<p:par><p:cTn presetID="10" presetClass="entr" presetSubtype="0" fill="hold" nodeType="clickEffect">
<p:stCondLst><p:cond delay="0"/></p:stCondLst><p:childTnLst>
<p:set><p:cBhvr><p:cTn dur="1" fill="hold"/><p:tgtEl><p:spTgt spid="{shape}"/></p:tgtEl>
<p:attrNameLst><p:attrName>style.visibility</p:attrName></p:attrNameLst></p:cBhvr>
<p:to><p:strVal val="visible"/></p:to></p:set>
<p:animEffect transition="in" filter="fade"><p:cBhvr><p:cTn dur="{length}"/>
<p:tgtEl><p:spTgt spid="{shape}"/></p:tgtEl></p:cBhvr></p:animEffect>
</p:childTnLst></p:cTn></p:par></p:childTnLst></p:cTn></p:par></p:childTnLst></p:cTn></p:par>
"""
TIMING = """
<p:timing {names}><p:tnLst><p:par><p:cTn dur="indefinite" restart="never" nodeType="tmRoot">
<p:childTnLst><p:seq concurrent="1" nextAc="seek"><p:cTn dur="indefinite" nodeType="mainSeq">
<p:childTnLst>{clicks}</p:childTnLst></p:cTn>
<p:prevCondLst><p:cond evt="onPrev" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond></p:prevCondLst>
<p:nextCondLst><p:cond evt="onNext" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond></p:nextCondLst>
</p:seq></p:childTnLst></p:cTn></p:par></p:tnLst></p:timing>
"""


def apply(presentation: Presentation, *, target: str = "", seconds: float = 0.5) -> None:
    """Give a slide a fade transition, and an entrance animation for all but its title."""
    slide = presentation.slides[int(target or 0) - 1]
    for old in slide.element.xpath("p:transition | p:timing"):
        slide.element.remove(old)
    motion = [parse_xml(f"<p:transition {nsdecls('p')}><p:fade/></p:transition>")]
    shapes = [shape.shape_id for shape in slide.shapes if shape != slide.shapes.title]
    if clicks := "".join(CLICK.format(shape=one, length=round(seconds * 1000)) for one in shapes):
        motion.append(parse_xml(TIMING.format(names=nsdecls("p"), clicks=clicks)))
        for number, timer in enumerate(motion[-1].iterfind(".//{*}cTn"), 1):
            timer.set("id", str(number))
    for element in motion:
        slide.element.insert_element_before(element, "p:extLst")
