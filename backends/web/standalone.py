"""Opening and saving a page with its files, and keeping each component's CSS to itself.

The worker imports this, and a rebuild script holds a copy.
"""

import contextlib
import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import tinycss2  # pip install beautifulsoup4 html5lib tinycss2
from bs4 import BeautifulSoup, UnicodeDammit

BLANK = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Page</title>
<style>body { margin: 0; }</style>
</head><body></body></html>"""
IN_CSS = r"""(?<=url\()\s*(["']?)(?P<address>[^"')]+)|(?<=@import )(["'])(?P<imported>[^"']+)"""
IN_SCRIPT = r"""["'`]([\w./-]+\.\w{2,5})["'`]"""
GROUPS = ("media", "supports", "layer", "container", "starting-style")
PAGE_WIDE = re.compile(r"(:root|html|body)(\[[^]]*\]|[.:#][\w-]+(\([^)]*\))?)*")
HANDED_DOWN = ("--", "color", "font", "line-height", "background")


def load(file: Path | str | None) -> Any:
    page = BeautifulSoup(BLANK if file is None else text_of(Path(file)), "html5lib")
    vars(page)["home"] = Path(file or "page").absolute().parent
    return page


def text_of(file: Path) -> str:
    return (
        UnicodeDammit(file.read_bytes(), user_encodings=["utf-8"], is_html=True).unicode_markup
        or ""
    )


def code_in(element: Any) -> str:
    """Of a `style` or a `script`. With html5lib, `get_text` finds nothing in them."""
    return "".join(map(str, element.contents))


@contextlib.contextmanager
def applying(page: Any, parameters: dict[str, Any]) -> Iterator[None]:
    """The styles that a step adds along with elements reach only those, unless marked `data-page`."""
    before = {id(element): element for element in page.find_all()}
    is_first = page.body.find(lambda element: element.name not in ("style", "script")) is None
    yield
    new = [element for element in page.body.find_all() if id(element) not in before]
    roots = [e for e in new if id(e.parent) in before and e.name not in ("style", "script", "link")]
    sheets = [
        e for e in page.find_all("style") if id(e) not in before and not e.has_attr("data-page")
    ]
    if not (roots and sheets):
        return
    part = 1 + max(
        (int(n) for e in page.select("[data-part]") if (n := e["data-part"]).isdigit()), default=0
    )
    for root in roots:
        root["data-part"] = str(part)
    theirs = " ".join(code_in(e) for e in page.find_all("style") if id(e) in before)
    for sheet in sheets:
        css = confined(code_in(sheet), f'[data-part="{part}"]', is_first)
        for name in {*animations(css)} & {*animations(theirs)}:
            use = rf"((?:@keyframes\s+|animation[\w-]*\s*:[^;}}]*?)(?<![\w-])){re.escape(name)}(?![\w-])"
            css = re.sub(use, rf"\g<1>{name}-{part}", css)
        sheet.string = css


def animations(css: str) -> list[str]:
    return re.findall(r"@keyframes\s+([\w-]+)", css)


def restyled(css: str | list[Any], change: Callable[[list[list[Any]], list[Any]], str]) -> str:
    """`change` gets each rule's selectors and its block, as tokens, and returns its text."""
    parts = []
    for rule in tinycss2.parse_stylesheet(css):
        if rule.type == "qualified-rule":
            selectors: list[list[Any]] = [[]]
            for token in rule.prelude:
                selectors.append([]) if token == "," else selectors[-1].append(token)
            parts.append(change(selectors, rule.content))
        elif rule.type == "at-rule" and rule.lower_at_keyword in GROUPS and rule.content:
            parts.append(
                f"@{rule.at_keyword}{serialize(rule.prelude)}{{{restyled(rule.content, change)}}}"
            )
        elif rule.type != "error":
            parts.append(rule.serialize())
    return "".join(parts)


def serialize(tokens: list[Any]) -> str:
    return tinycss2.serialize(token for token in tokens if token.type != "error")


def confined(css: str, part: str, is_first: bool) -> str:
    """The first step sets the look of the page. A later one's rules for the page go to its own part."""

    def change(selectors: list[list[Any]], block: list[Any]) -> str:
        texts = [serialize(one).strip() for one in selectors]
        wide = [text for text in texts if PAGE_WIDE.fullmatch(text)]
        own = [scoped(text) for text in texts if text not in wide] + wide * is_first
        rules = [f"{', '.join(own)} {{{serialize(block)}}}"] if own else []
        if wide and not is_first:
            kept = [
                one
                for one in tinycss2.parse_blocks_contents(block)
                if getattr(one, "name", "").startswith(HANDED_DOWN)
            ]
            rules.append(
                f":where({', '.join(wide)}) :where({part}) {{ {'; '.join(one.serialize() for one in kept)} }}"
            )
        return "\n".join(rules)

    def scoped(selector: str) -> str:
        element, pseudo = re.findall(
            r"(?s)^(.*?)((?:::|:(?:before|after|first-l\w+)\b)[^\"']*)?$", selector
        )[0]
        return f"{element}:where({part}, {part} *){pseudo}"

    return restyled(css, change)


def redirect(page: Any, change: Callable[[str], str]) -> None:
    """Pass every address of a file that the page loads through `change`."""
    for element in page.find_all():
        names = [
            "src",
            "poster",
            *(["href", "xlink:href"] if element.name in ("link", "image", "use") else []),
        ]
        for name in filter(element.has_attr, [*names, *["data"] * (element.name == "object")]):
            element[name] = change(element[name])
        if element.has_attr("srcset") and "data:" not in element["srcset"]:
            element["srcset"] = re.sub(
                r"(^|,)\s*([^\s,]+)", lambda m: m[1] + change(m[2]), element["srcset"]
            )
        if element.has_attr("style"):
            element["style"] = redirect_css(element["style"], change)
        if element.name == "style":
            element.string = redirect_css(code_in(element), change)
        elif element.name == "script":
            for address in re.findall(IN_SCRIPT, code_in(element)):
                change(address)


def redirect_css(css: str, change: Callable[[str], str]) -> str:
    return re.sub(
        IN_CSS, lambda m: (m[1] or m[3] or "") + change(m["address"] or m["imported"]), css
    )


def local_file(address: str, home: Path) -> Path | None:
    """A path that begins with a slash starts at the page's folder, unless it is a skill's own file."""
    with contextlib.suppress(ValueError, OSError):
        parts = urlsplit(address.strip())
        if parts.path and parts.scheme in ("", "file") and not parts.netloc:
            path = unquote(parts.path)
            file = Path(path) if parts.scheme or "/code/" in path else home / path.lstrip("/")
            return Path(os.path.normpath(file if file.is_absolute() else home / file))
    return None


def needed(file: Path, home: Path) -> list[Path]:
    """A file, and those that it names in turn if it is a style sheet or a script."""
    files = [file]
    for one in files:
        addresses: list[tuple[str, Path]] = []
        if one.suffix in (".css", ".js", ".mjs") and one.is_file():
            text = text_of(one)
            in_css = [m["address"] or m["imported"] for m in re.finditer(IN_CSS, text)]
            named = in_css if one.suffix == ".css" else re.findall(IN_SCRIPT, text)
            addresses = [
                (name, home if name[0] == "/" else base)
                for name in named
                for base in (one.parent, home)
            ]
        found = filter(None, (local_file(*pair) for pair in addresses))
        files += [new for new in dict.fromkeys(found) if new not in files]
    return files


def save(page: Any, file: Path) -> None:
    """What it loads is copied beside it: from its own folder as it lies there, else into `assets/`."""
    home = vars(page)["home"]

    def place(source: Path, address: str) -> str:
        if address.startswith(("file:", "/")) and not source.is_relative_to(home):
            return f"assets/{hashlib.sha1(source.read_bytes()).hexdigest()[:8]}/{source.name}"
        return Path(os.path.relpath(source, home)).as_posix().replace("../", "up/")

    def copied(address: str) -> str:
        source = local_file(address, home)
        if source is None or not os.path.isfile(source) or source.suffix in (".html", ".htm"):
            return address
        for one in filter(os.path.isfile, needed(source, home)):
            target = file.parent / place(one, address)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(one, target)
        fragment = urlsplit(address).fragment
        return quote(place(source, address)) + f"#{fragment}" * bool(fragment)

    redirect(page, copied)
    if not page.select("meta[charset], meta[http-equiv=content-type i]"):
        page.head.insert(0, page.new_tag("meta", charset="utf-8"))
    file.write_bytes(page.encode("utf-8"))


def deliver(file: Path | str, result: Path) -> None:
    save(load(file), result)
