import itertools

from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.presentation import Presentation


def _target_slide(deck, target):
    if not deck.slides or (
        target and not (target.isdigit() and 0 < int(target) <= len(deck.slides))
    ):
        raise ValueError(
            f"`target` must be a slide's number, and the deck has {len(deck.slides)} slides."
        )
    return deck.slides[int(target or 0) - 1]


def apply(presentation: Presentation, *, target: str = "", seconds: float = 0.5) -> None:
    """Fades a slide's content in on clicks, column by column."""
    slide, ids, columns = _target_slide(presentation, target), itertools.count(3), []
    shapes = [
        one
        for one in slide.shapes
        if one != slide.shapes.title
        and (one.is_placeholder or one.width < 0.7 * presentation.slide_width)
    ]
    for shape in sorted(shapes, key=lambda one: one.left):
        if not columns or shape.left >= max(one.left + one.width for one in columns[-1]):
            columns.append([])
        columns[-1].append(shape)

    def node(delay, inner, more=""):
        return f"<p:par><p:cTn id='{next(ids)}' fill='hold' {more}><p:stCondLst><p:cond delay='{delay}'/></p:stCondLst><p:childTnLst>{inner}</p:childTnLst></p:cTn></p:par>"

    def fade(at, shape):
        aim = f"<p:tgtEl><p:spTgt spid='{shape.shape_id}'/></p:tgtEl>"
        show = f"<p:set><p:cBhvr><p:cTn id='{next(ids)}' dur='1' fill='hold'/>{aim}<p:attrNameLst><p:attrName>style.visibility</p:attrName></p:attrNameLst></p:cBhvr><p:to><p:strVal val='visible'/></p:to></p:set>"
        effect = f"<p:animEffect transition='in' filter='fade'><p:cBhvr><p:cTn id='{next(ids)}' dur='{round(seconds * 1000)}'/>{aim}</p:cBhvr></p:animEffect>"
        return node(
            0,
            show + effect,
            f"presetID='10' presetClass='entr' presetSubtype='0' nodeType='{'with' if at else 'click'}Effect'",
        )

    clicks = "".join(
        node("indefinite", node(0, "".join(itertools.starmap(fade, enumerate(column)))))
        for column in columns
    )
    keys = "".join(
        f"<p:{way}CondLst><p:cond evt='on{way.title()}' delay='0'><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond></p:{way}CondLst>"
        for way in ("prev", "next")
    )
    sequence = f"<p:seq concurrent='1' nextAc='seek'><p:cTn id='2' dur='indefinite' nodeType='mainSeq'><p:childTnLst>{clicks}</p:childTnLst></p:cTn>{keys}</p:seq>"
    root = f"<p:cTn id='1' dur='indefinite' restart='never' nodeType='tmRoot'><p:childTnLst>{sequence}</p:childTnLst></p:cTn>"
    if columns and not slide.element.xpath("p:timing"):
        slide.element.insert_element_before(
            parse_xml(
                f"<p:timing {nsdecls('p')}><p:tnLst><p:par>{root}</p:par></p:tnLst></p:timing>"
            ),
            "p:extLst",
        )
