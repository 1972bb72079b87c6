"""An SVG's elements, with their attributes, style sheets and inherited styles as one mapping."""

import contextlib
from typing import Any

import tinycss2
from bs4 import BeautifulSoup, Tag
from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]
from soupsieve import SelectorSyntaxError
from svgelements import Length

Node = Tag
Style = dict[str, str]

_INHERITED = (
    "fill",
    "stroke",
    "font",
    "text-",
    "letter-",
    "dominant-",
    "color",
    "visibility",
    "marker",
)


def parse(data: bytes) -> Node:
    # lxml reads the encoding as XML defines it, where Beautiful Soup would guess.
    tree = etree.fromstring(data or b" ", etree.XMLParser(recover=True, huge_tree=True))
    text = "" if tree is None else etree.tostring(tree, encoding="unicode")
    root = BeautifulSoup(text, "xml").find("svg")
    if root is None:
        raise ValueError("It is not an SVG drawing.")
    css = "".join(sheet.get_text() for sheet in root.find_all("style"))
    rules: list[Any] = tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True)
    for rule in reversed(rules):
        with contextlib.suppress(SelectorSyntaxError, NotImplementedError):
            for node in (
                root.select(tinycss2.serialize(rule.prelude))
                if rule.type == "qualified-rule"
                else ()
            ):
                node["style"] = f"{tinycss2.serialize(rule.content)};{node.get('style', '')}"
    return root


def share(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def styled(node: Node, above: Style) -> Style:
    """`font-size` is in pixels, and `opacity` includes that of the groups above."""
    own = {name.rpartition(":")[2]: str(value).strip() for name, value in node.attrs.items()}
    declarations: list[Any] = tinycss2.parse_blocks_contents(own.get("style", ""))
    own |= {
        one.lower_name: tinycss2.serialize(one.value).strip()
        for one in declarations
        if one.type == "declaration"
    }
    own = {name: value for name, value in own.items() if value != "inherit"}
    if shorthand := own.get("font", "").split():
        at = next(
            (n for n, word in enumerate(shorthand) if word[0].isdigit() and not word.isdigit()), 0
        )
        own |= {
            "font-size": shorthand[at].partition("/")[0],
            "font-family": " ".join(shorthand[at + 1 :]),
        }
        own |= {
            "font-style" if word == "italic" else "font-weight": word for word in shorthand[:at]
        }
    if own.get("font-size", "").endswith("rem"):
        own["font-size"] = str(16 * float(own["font-size"][:-3]))
    size = float(above.get("font-size", 16))
    return (
        {name: value for name, value in above.items() if name.startswith(_INHERITED)}
        | own
        | {
            "font-size": str(
                Length(own.get("font-size", size)).value(
                    ppi=96, relative_length=size, font_size=size
                )
                or size
            ),
            "opacity": str(float(above.get("opacity", 1)) * share(own.get("opacity", "1"))),
        }
    )
