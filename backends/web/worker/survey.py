"""What is in a page: as items with digests, and as an agent needs to know it."""

import re
from collections import Counter
from typing import Any

from ...worker.application import Items, item
from .. import standalone

_LABELS = {
    **dict.fromkeys(("h1", "h2", "h3", "h4"), "heading"),
    "p": "paragraph",
    "a": "link",
    "img": "picture",
    "svg": "drawing",
    "ul": "list",
    "ol": "list",
    "nav": "navigation",
    "style": "style sheet",
    "details": "disclosure",
    "input": "field",
    "textarea": "field",
    **{
        name: name
        for name in "script section article header footer table form button canvas".split()
    },
}
_DEPTH, _LISTED = 4, 80


def items(page: Any) -> Items:
    """An element is known by its id or, with none, by what it holds."""
    seen = Counter[str]()
    for element in page.html.find_all():
        texts = [" ".join(text.split()) for text in element.find_all(string=True, recursive=False)]
        own = {name: value for name, value in element.attrs.items() if name != "data-part"}
        label = _LABELS.get(element.name) or ("block" if element.parent is page.body else "")
        entry = item(
            label or "element",
            own,
            [*filter(None, texts)],
            inner=not label,
            content=element.has_attr("id"),
        )
        key = (
            f"#{element['id']}"
            if element.has_attr("id")
            else f"{element.name} {entry['digest'][:6]}"
        )
        seen[key] += 1
        yield key + f" ({seen[key]})" * (seen[key] > 1), entry


def describe(page: Any) -> dict[str, Any]:
    def lines(parent: Any, depth: int) -> list[str]:
        found = []
        for element in parent.find_all(recursive=False):
            if element.name not in ("script", "style"):
                name = element.name + (
                    f"#{element['id']}"
                    if element.get("id")
                    else "".join(f".{c}" for c in element.get("class", [])[:2])
                )
                inner = (
                    lines(element, depth + 1) if depth < _DEPTH and element.name != "svg" else []
                )
                words = "" if inner else " ".join(element.get_text().split())[:60]
                found += [f"{'  ' * depth}{name} {words}".rstrip(), *inner[: _LISTED // 5]]
        return found

    css = " ".join(standalone.code_in(style) for style in page.find_all("style"))
    wide = " ".join(re.findall(r":root\s*\{([^}]*)", css))
    return {
        "title": page.title.get_text() if page.title else None,
        "variables": dict(re.findall(r"(--[\w-]+)\s*:\s*([^;]{1,80})", wide)[:_LISTED]),
        "elements": lines(page.body, 0)[: 2 * _LISTED],
    }
