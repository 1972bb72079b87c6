"""Prompts and other text, kept in template files."""

import functools
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Template


def fill(path: Path, /, **values: Any) -> str:
    """Fill a template. In one for HTML, values are escaped. They are never read as template code."""
    return _template(path).render(**values)


@functools.cache
def _template(path: Path) -> "Template":
    from jinja2 import Environment, StrictUndefined

    environment = Environment(
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
        autoescape=".html" in path.suffixes,
    )
    environment.filters["json"] = functools.partial(json.dumps, ensure_ascii=False)
    return environment.from_string(path.read_text("utf-8"))
