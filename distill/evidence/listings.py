"""Code in a page, as its author typed it."""

import re
import textwrap

from lxml.html import HtmlElement

_GUTTER = re.compile(
    r"(^|[\s_-])(linenos?|linenodiv|gutter|lnt?|line-?numbers?-rows|line-?num(ber)?|blob-num|nums)$",
    re.IGNORECASE,
)
_BOX = re.compile(r"^(syntaxhighlighter|cm-content|CodeMirror-code|code-?block|highlight|code)$")
_LANGUAGE = re.compile(
    r"\b(?:lang(?:uage)?[-:]|highlight-(?:source-)?|brush: *|sourceCode |code )([a-z][\w+]*)"
)
_ALIASES = {"py": "python", "python3": "python", "pycon": "python", "js": "javascript"}
_LINES = {"div", "p", "li", "tr"}
_PROMPT = re.compile(r"(>>>|\.\.\.)( |$)")


def is_listing(element: HtmlElement) -> bool:
    """A `pre`, or one of the things that highlighters put in its place."""
    if element.tag == "pre":
        return True
    if element.tag == "table":
        return any(map(_is_gutter, element.iter("td"))) or _numbers_first(element)
    if element.find(".//pre") is not None:
        return False
    if element.tag == "code" or (element.tag == "div" and any(map(_BOX.match, element.classes))):
        broken = any(part.tag in ("br", *_LINES) for part in element.iterdescendants())
        return broken or (element.tag == "div" and "\n" in element.text_content().strip())
    return False


def read_listing(element: HtmlElement) -> tuple[str, str, bool]:
    """The code, its language if the page names one, and whether the prompts had answers."""
    text = _text(element).replace("\xa0", " ").replace("\u200b", "").replace("\r\n", "\n")
    code = textwrap.dedent(text.strip("\n")).rstrip()
    around = [*element.iter("code", "pre"), element, *list(element.iterancestors())[:3]]
    hints = " ".join(f"{n.get('class', '')} lang-{n.get('data-lang') or ''}" for n in around)
    named = [name for name in _LANGUAGE.findall(hints) if name not in ("default", "literal")]
    language = (_ALIASES.get(named[0]) or named[0]) if named else ""
    lines = code.split("\n")
    typed = [line for line in lines if line.strip() and not line.startswith("#")]
    if not (typed and typed[0].startswith(">>>")):
        return code, language, False
    kept = [line for line in lines if _PROMPT.match(line) or line not in typed]
    source = "\n".join(line[4:] if _PROMPT.match(line) else line for line in kept)
    return source.strip("\n"), "python", len(kept) < len(lines)


def _is_gutter(element: HtmlElement) -> bool:
    named = any(map(_GUTTER.search, element.classes)) or element.get("aria-hidden") == "true"
    return named and not re.search(r"[^\d\s.:|]", element.text_content())


def _numbers_first(table: HtmlElement) -> bool:
    """An unmarked line-number table: the first column counts up, and the other holds code."""
    rows = [row.findall("td") for row in table.iter("tr")]
    if not rows or any(len(row) != 2 for row in rows):
        return False
    numbers = " ".join(_text(row[0]) for row in rows).split()
    counts = numbers == [str(n + 1) for n in range(len(numbers))] and bool(numbers)
    return counts and all(
        row[1].xpath(".//pre|.//code") or not _text(row[1]).strip() for row in rows
    )


def _text(element: HtmlElement) -> str:
    if element.tag == "br":
        return "\n"
    if element.tag in ("button", "style", "script") or not isinstance(element.tag, str):
        return ""
    children = [child for child in element if isinstance(child.tag, str)]
    if element.tag == "tr" and len(children) == 2 and not re.search(r"[^\d\s]", _text(children[0])):
        return _text(children[1])
    stacked = any(child.tag in (*_LINES, "td", "tbody", "pre") for child in children)
    text = "" if stacked and not (element.text or "").strip() else element.text or ""
    for child in children:
        if not _is_gutter(child):
            inner = _text(child)
            if child.tag in _LINES:
                text += "\n" if text and not text.endswith("\n") else ""
                inner = inner.removesuffix("\n") + "\n"
            text += inner
        if (child.tail or "").strip() or not stacked:
            text += child.tail or ""
    return text
