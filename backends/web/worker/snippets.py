"""Functions that are copied into the skills that need them."""

import html
import re
from pathlib import Path
from string import Template
from typing import Any

from bs4 import BeautifulSoup


class _Markup(str):
    """Text that is HTML already."""


def _html(template: str, /, **values: Any) -> _Markup:
    """Text is escaped, and a file becomes its address."""

    def safe(value: Any) -> str:
        text = value.absolute().as_uri() if isinstance(value, Path) else str(value)
        return value if isinstance(value, _Markup) else html.escape(text)

    return _Markup(
        Template(template).substitute({name: safe(value) for name, value in values.items()})
    )


def _each(template: str, items: list, names: list) -> _Markup:
    """An item is a text, or an object with some of the `names`."""
    records = [item if isinstance(item, dict) else {names[0]: item} for item in items]
    return _Markup("".join(_html(template, **dict.fromkeys(names, "") | one) for one in records))


def _css(template: str, /, **values: Any) -> str:
    for name, value in values.items():
        if isinstance(value, Path):
            values[name] = value.absolute().as_uri()
        elif not re.fullmatch(r"[\w#(),.%/ -]+", value) or "url" in value.lower():
            raise ValueError(f"`{name}` is not a colour.")
    return Template(template).substitute(values)


def _add(page: Any, markup: str, css: str) -> None:
    style = page.new_tag("style")
    style.string = css
    page.head.append(style)
    page.body.append(BeautifulSoup(markup, "html.parser"))


def _embed(page: Any, folder: str) -> None:
    """Add the page that lies in a folder as one component, with its style sheets and scripts."""
    source = BeautifulSoup((Path(folder) / "index.html").read_text("utf-8"), "html.parser")
    part, css = page.new_tag("section", attrs={"class": "component"}), ""
    for element in source.select("style, link[rel=stylesheet], script"):
        file = Path(folder) / str(element.get("href") or element.get("src") or "-")
        text = file.read_text("utf-8") if file.is_file() else element.get_text()
        element.extract()
        if element.name != "script":
            css += re.sub(
                r"(?<![\w.#-])(html\s+body|html|body|:root)(?=[^{};]*\{)", ".component", text
            )
        elif text.strip():
            part.append(script := page.new_tag("script"))
            script.string = "{\n" + text.replace("</script", r"<\/script") + "\n}"
    for at, child in enumerate(list((source.body or source).children)):
        part.insert(at, child)
    _add(page, str(part), css)
