"""Transitions and entrance animations."""

import itertools
from typing import Any

from .paint import _add


def _transition(slide: Any, effect: str, speed: str = "med", **options: str) -> None:
    for old in slide.element.xpath("p:transition"):
        slide.element.remove(old)
    transition = _add(slide.element, "p:transition", spd=speed)
    slide.element.insert_element_before(transition, "p:timing", "p:extLst")
    _add(transition, f"p:{effect}", **options)


def _entrances(slide: Any, steps: list) -> None:
    """Each step is (shape, effect, start, seconds). It starts on a `click`, or `with` or `after` the last."""
    effects = {
        "appear": (1, 0, ""),
        "fade": (10, 0, "fade"),
        "wipe": (22, 8, "wipe(left)"),
        "fly": (2, 4, ""),
    }
    numbers = itertools.count(1)

    def node(parent: Any, kind: str, delay: Any = None, **settings: Any) -> Any:
        timer = _add(_add(parent, kind), "p:cTn", id=next(numbers), **settings)
        if delay is not None:
            _add(_add(timer, "p:stCondLst"), "p:cond", delay=delay)
        return _add(timer, "p:childTnLst")

    def act(
        parent: Any, kind: str, shape: Any, seconds: float, changes: str = "", **settings: Any
    ) -> Any:
        action = _add(parent, kind, **settings)
        behaviour = _add(action, "p:cBhvr")
        _add(behaviour, "p:cTn", id=next(numbers), dur=seconds * 1000, fill="hold")
        _add(_add(behaviour, "p:tgtEl"), "p:spTgt", spid=shape.shape_id)
        if changes:
            _add(_add(behaviour, "p:attrNameLst"), "p:attrName").text = changes
        return action

    timing = _add(slide.element, "p:timing")
    slide.element.insert_element_before(timing, "p:extLst")
    root = node(
        _add(timing, "p:tnLst"), "p:par", dur="indefinite", restart="never", nodeType="tmRoot"
    )
    clicks = node(root, "p:seq", dur="indefinite", nodeType="mainSeq")
    root[0].attrib.update({"concurrent": "1", "nextAc": "seek"})
    for tag, event in (("p:prevCondLst", "onPrev"), ("p:nextCondLst", "onNext")):
        _add(_add(_add(_add(root[0], tag), "p:cond", evt=event, delay=0), "p:tgtEl"), "p:sldTgt")
    click, moment, elapsed = None, None, 0.0
    for shape, effect, start, seconds in steps:
        if click is None or start == "click":
            click = node(clicks, "p:par", "indefinite" if start == "click" else 0, fill="hold")
            moment, elapsed = None, 0
        if moment is None or start == "after":
            moment = node(click, "p:par", elapsed * 1000, fill="hold")
            elapsed += seconds
        preset, subtype, wipe = effects[effect]
        kind = {"presetID": preset, "presetClass": "entr", "presetSubtype": subtype}
        actions = node(moment, "p:par", 0, **kind, fill="hold", nodeType=f"{start}Effect")
        _add(
            _add(act(actions, "p:set", shape, 0.001, "style.visibility"), "p:to"),
            "p:strVal",
            val="visible",
        )
        if wipe:
            act(actions, "p:animEffect", shape, seconds, transition="in", filter=wipe)
        elif effect == "fly":
            keys = _add(
                act(actions, "p:anim", shape, seconds, "ppt_y", calcmode="lin", valueType="num"),
                "p:tavLst",
            )
            for time, value in ((0, "1+#ppt_h/2"), (100_000, "#ppt_y")):
                _add(_add(_add(keys, "p:tav", tm=time), "p:val"), "p:strVal", val=value)
