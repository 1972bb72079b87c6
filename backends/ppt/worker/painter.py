"""Write the calls that give a shape its fill, outline and shadow."""

from typing import Any

from ...worker.writing import Code, Writer
from .looks import FILLS, Theme, find, first, inherited, percent, points, tag


class Painter:
    def __init__(self, writer: Writer, theme: Theme) -> None:
        self.writer, self.theme = writer, theme

    def lifted(self, value: Any, role: str) -> Any:
        """A paint or a style, with parameters in place of its fixed colours."""
        if isinstance(value, dict):
            roles = {"color": "text", "bullet_color": "bullet", "fill": "fill", "borders": "line"}
            colored = {*roles, "stops", "colors", "spans", "paint", *"LRTB"}
            return {
                k: self.lifted(v, roles.get(k, role)) if k in colored else v
                for k, v in value.items()
            }
        if isinstance(value, list | tuple):
            return type(value)(self.lifted(one, role) for one in value)
        if (
            isinstance(value, str)
            and value[:1] == "#"
            and len(value.split(" ")[0]) == 7
            and not value[1:7].strip("0123456789ABCDEF")
        ):
            name = self.writer.color(role, value[:7])
            return (
                Code(f"{name} + {value[7:]!r}")
                if isinstance(name, Code) and value[7:]
                else name
                if not value[7:]
                else value
            )
        return value

    def picture(self, blip: Any, part: Any, wanted: str) -> Code | None:
        relation = part.rels.get(first(blip, "a:blip/@r:embed", ""))
        if relation is None or relation.is_external:
            self.writer.omit("a linked picture")
            return None
        if find(blip, "a:blip/*[not(self::a:extLst)] | a:tile"):
            self.writer.omit("a picture's recolouring, transparency or tiling")
        return self.writer.asset(
            wanted, relation.target_part.blob, relation.target_part.partname.ext
        )

    def fill(self, target: str, fill: Any, part: Any, role: str = "fill") -> None:
        if fill is not None and tag(fill) == "blipFill":
            if file := self.picture(fill, part, f"{role}_picture"):
                self.writer.do(
                    "_picture_fill", Code("slide"), Code(f"{target}.fill"), file, crop(fill)
                )
        elif paint := self.theme.paint(fill):
            self.writer.do("_fill", Code(f"{target}.fill"), self.lifted(paint, role))

    def outline(self, target: str, lines: list[Any]) -> None:
        if look := self.theme.line(lines):
            self.writer.do("_outline", Code(f"{target}.line"), **self.lifted(look, "line"))

    def shape(self, name: str, elements: list[Any], part: Any) -> None:
        """The shape has no fill, outline or shadow to begin with."""

        def styled(kind: str) -> Any:
            return self.theme.referred(inherited(elements, f"p:style/a:{kind}Ref"))

        own = [one for element in elements for one in find(element, "p:spPr")]
        fill = inherited(own, FILLS, styled("fill"))
        if fill is not None and tag(fill) == "grpFill":
            fill = inherited(
                find(elements[0], "ancestor::p:grpSp/p:grpSpPr")[::-1], FILLS.rpartition("|")[0]
            )
        if tag(elements[0]) == "sp" and fill is not None and tag(fill) != "noFill":
            self.fill(name, fill, self.theme.part if not find(fill, "ancestor::p:spPr") else part)
        lines = [*(line for one in own for line in find(one, "a:ln")), styled("ln")]
        if self.theme.line(lines).get("paint", "none") != "none":
            self.outline(name, lines)
        effects = inherited(own, "a:effectLst", first(styled("effect"), "a:effectLst"))
        for effect in find(effects, "*"):
            if tag(effect) != "outerShdw":
                self.writer.omit("a glow, reflection, soft edge or inner shadow")
                continue
            sizes = (
                points(effect.get("blurRad")),
                points(effect.get("dist")),
                int(effect.get("dir", 0)) / 60_000,
            )
            self.writer.do("_shadow", Code(name), self.theme.color(effect) or "#000000", *sizes)
        if inherited(own, "a:sp3d") is not None:
            self.writer.omit("a 3D effect")


def crop(fill: Any) -> tuple[float, ...]:
    return tuple(percent(first(fill, f"a:srcRect/@{side}", "0")) for side in "ltrb")


def form(elements: list[Any]) -> Any:
    """As `_form` takes it. None for an outline that is computed by formulas."""
    geometry = inherited(elements, "p:spPr/a:prstGeom | p:spPr/a:custGeom")
    if geometry is None or tag(geometry) == "prstGeom":
        handles = [
            f"{one.get('name')}={one.get('fmla').split()[-1]}" for one in find(geometry, ".//a:gd")
        ]
        return " ".join([first(geometry, "@prst", "rect"), *handles])
    verbs = {
        "moveTo": "M",
        "lnTo": "L",
        "cubicBezTo": "C",
        "quadBezTo": "Q",
        "arcTo": "A",
        "close": "Z",
    }
    outlines = []
    for path in find(geometry, "a:pathLst/a:path"):
        words = []
        for step in find(path, "*"):
            arc = [
                step.get(name) for name in ("wR", "hR", "stAng", "swAng") if tag(step) == "arcTo"
            ]
            numbers = arc + [point.get(axis) for point in step for axis in "xy"]
            if not all(number.lstrip("-").isdigit() for number in numbers):
                return None
            words.append(verbs[tag(step)] + " ".join(numbers))
        size = [
            int(path.get(side) or inherited(elements, f".//a:ext/@{name}", 1))
            for side, name in (("w", "cx"), ("h", "cy"))
        ]
        outlines.append((*size, " ".join(words)))
    return outlines
