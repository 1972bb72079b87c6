"""A page's CSS as that of a component, in which two elements stand for `html` and `body`."""

import re
import textwrap
from collections.abc import Callable
from typing import Any

import tinycss2
from tinycss2.color4 import parse_color

from ..standalone import restyled, serialize

_STARTS = re.compile(r"(?<![\w.#\[=\"'-])(:root|html|body)(?![\w-])")


def as_component(css: str, name: str, color: Callable[[str, str], str]) -> str:
    """`color` gets a property and a colour, and returns the text that takes the colour's place."""
    root, body = f"{name}-root", f"{name}-body"
    top = re.findall(r"(?:^|[}/\s,])(?:html|:root)\s*(?:,[^{]*)?\{([^}]*)", css)
    has_ground = any(re.search(r"(?<![\w-])background", block) for block in top)
    sizes = [m for block in top for m in re.findall(r"font-size\s*:\s*([\d.]+)(px|%)", block)]
    rem = float(sizes[-1][0]) / (16 if sizes[-1][1] == "px" else 100) if sizes else 1

    def change(selectors: list[list[Any]], block: list[Any]) -> str:
        texts = [serialize(one).strip() for one in selectors]
        renamed = [_STARTS.sub(lambda m: body if m[1] == "body" else root, text) for text in texts]
        scoped = [
            text if text.startswith((root, body)) else f":where({root}) {text}" for text in renamed
        ]
        lines, moved = [], []
        for one in tinycss2.parse_blocks_contents(block, skip_whitespace=True):
            if one.type == "declaration":
                value = " ".join(_value(one, color, rem).split())
                if root in scoped and one.lower_name.endswith("height"):
                    value = re.sub(r"(\d)%$", r"\1vh", value)
                is_ground = (
                    scoped == [body] and one.lower_name.startswith("background") and not has_ground
                )
                (moved if is_ground else lines).append(
                    f"{one.name}: {value}{' !important' * one.important};"
                )
            elif one.type != "error":
                lines.append(one.serialize())
        rules = [(", ".join(scoped), lines), (root, moved)]  # a body's background fills the window
        return "\n".join(
            f"{head} {{\n{textwrap.indent(chr(10).join(own), '  ')}\n}}"
            for head, own in rules
            if own
        )

    plain = (
        f":where({root}) {{ display: flow-root; }}\n"
        f":where({root}:only-child) {{ min-height: 100vh; }}\n"
        f":where({body}) {{ display: block; margin: 8px; }}\n"
    )
    return plain + re.sub(r"\n\s*\n", "\n\n", restyled(textwrap.dedent(css), change))


def _value(declaration: Any, color: Callable[[str, str], str], rem: float) -> str:
    def written(token: Any) -> str:
        parsed: Any = parse_color(token) if token.type in ("hash", "function") or is_paint else None
        if parsed is not None and not isinstance(parsed, str) and parsed.alpha:
            return color(declaration.lower_name, token.serialize())
        if token.type == "function":
            return f"{token.name}({''.join(map(written, token.arguments))})"
        if token.type == "dimension" and token.lower_unit == "rem" and rem != 1:
            return f"{token.value * rem:g}rem"
        return serialize([token])

    is_paint = re.search("color|background|border|fill|stroke|shadow", declaration.lower_name)
    return "".join(map(written, declaration.value))
