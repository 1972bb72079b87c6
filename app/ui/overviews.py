"""A skill's overview as HTML. Its own HTML stays text, and it shows only the skill's own pictures."""

import re
from typing import Any
from urllib.parse import quote

from markdown_it import MarkdownIt
from markupsafe import Markup, escape


def _picture(renderer: Any, tokens: Any, at: int, options: Any, environment: Any) -> str:
    token = tokens[at]
    if not (own := re.fullmatch(r"\.\./(visual/[\w-]+\.\w+)", token.attrs["src"])):
        return str(escape(token.content))
    address = f"/skills/{quote(environment['skill_id'])}/{own[1]}"
    return str(
        Markup('<img class="render" loading="lazy" src="{}" alt="{}">').format(
            address, token.content
        )
    )


_markdown = MarkdownIt("js-default")
_markdown.add_render_rule("image", _picture)


def as_html(overview: str, skill_id: str) -> Markup:
    return Markup(_markdown.render(overview, {"skill_id": skill_id}))
